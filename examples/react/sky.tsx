import { Not, type Entity } from 'parvi';
import { useActions, useHas, useQueryFirst, useTrait, useTraitEffect, useWorld } from 'parvi/react';
import { memo, useRef, type ReactNode } from 'react';
import { actions, Body, Circles, LEVELS, Orbit, Satellites, Selects } from './model.js';
import { useRenderCount } from './render-count.js';

export const colourOf = (hue: number): string => `hsl(${hue} 90% 68%)`;

export function Sky(): ReactNode {
  const star = useQueryFirst(Body, Not(Circles('*')));
  return (
    <svg
      className="sky"
      viewBox="-470 -470 940 940"
      role="img"
      aria-label="Planets and moons that circle a star"
    >
      <radialGradient id="shade" cx="35%" cy="30%" r="80%">
        <stop offset="0" stopColor="#fff" stopOpacity="0.55" />
        <stop offset="0.45" stopColor="#fff" stopOpacity="0" />
        <stop offset="1" stopColor="#04050c" stopOpacity="0.45" />
      </radialGradient>
      <radialGradient id="glow">
        <stop offset="0.1" stopColor="#ffb454" stopOpacity="0.55" />
        <stop offset="0.4" stopColor="#f2609c" stopOpacity="0.12" />
        <stop offset="1" stopColor="#f2609c" stopOpacity="0" />
      </radialGradient>
      <circle r="240" fill="url(#glow)" />
      {star && <BodyView key={star} entity={star} />}
    </svg>
  );
}

const BodyView = memo(function BodyView({ entity }: { entity: Entity }): ReactNode {
  useRenderCount();
  const body = useTrait(entity, Body);
  const satellites = useTrait(entity, Satellites);
  const isSelected = useHas(useWorld(), Selects(entity));
  const { select } = useActions(actions);

  // This changes on every frame, so it goes to the DOM without a render.
  const ring = useRef<SVGCircleElement>(null);
  const place = useRef<SVGGElement>(null);
  useTraitEffect(entity, Orbit, (orbit) => {
    if (!orbit) return;
    const { radius, angle } = orbit;
    ring.current?.setAttribute('r', `${radius}`);
    place.current?.setAttribute(
      'transform',
      `translate(${radius * Math.cos(angle)} ${radius * Math.sin(angle)})`,
    );
  });

  if (!body) return null;
  const { size } = LEVELS[body.level];
  return (
    <>
      <circle ref={ring} className="ring" stroke={colourOf(body.hue)} />
      <g ref={place} data-body={body.name}>
        <circle r={size} fill={colourOf(body.hue)} />
        <circle r={size} fill="url(#shade)" />
        <circle
          r={size + 6}
          className={isSelected ? 'handle selected' : 'handle'}
          onClick={() => select(entity)}
        />
        {satellites?.map((satellite) => (
          <BodyView key={satellite} entity={satellite} />
        ))}
      </g>
    </>
  );
});
