import { createWorld, trait, types } from 'parvi';
import { useQuery, WorldProvider } from 'parvi/react';
import { createElement, useState } from 'react';
import './engines.js';

const Score = trait({ points: types.i32(0) });

function Scores() {
  return createElement(
    'p',
    null,
    useQuery(Score)
      .map((entity) => entity.get(Score)?.points)
      .join(),
  );
}

function scoredWorld() {
  const world = createWorld();
  for (const points of [3, 5]) world.spawn(Score({ points }));
  return world;
}

export function List() {
  const [world] = useState(scoredWorld);
  return createElement(WorldProvider, { world, children: createElement(Scores) });
}
