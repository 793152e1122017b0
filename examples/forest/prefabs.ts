import { ChildOf, definePrefab, IsA, withParams, type Prefab } from 'parvi';
import { Palette, Place, Pose, Shape, Sway, type ShapeParams } from './components.js';

const shaped = (solid: ShapeParams['solid'], coat: ShapeParams['coat'], ...size: ShapeParams['size']) =>
  withParams(Shape, { solid, coat, size });

const Part = definePrefab(Place, Pose, Sway);

/** The root of every tree, which is also its trunk. */
export const Tree = definePrefab(
  IsA(Part),
  Palette,
  Sway({ give: 0.03 }),
  shaped('pole', 'bark', 0.12, 1, 0.12),
);

// A spruce is a chain of tiers. Each is a child of the one below, so the tip bends the most.
const Spruce = definePrefab(IsA(Tree), Palette({ leaf: 0x1f6b4a }), Sway({ give: 0.015 }));
const Tier = definePrefab(
  IsA(Part),
  Place({ y: 0.55, turn: 0.5, scale: 0.78 }),
  Sway({ give: 0.035 }),
  shaped('cone', 'leaf', 0.75, 1.1, 0.75),
);
const LowTier = definePrefab(ChildOf(Spruce), IsA(Tier), Place({ y: 0.4, scale: 1 }));
const MiddleTier = definePrefab(ChildOf(LowTier), IsA(Tier));
const HighTier = definePrefab(ChildOf(MiddleTier), IsA(Tier));
definePrefab(ChildOf(HighTier), IsA(Tier));

// A bough brings its leaves along to whichever tree it is a child of.
const Leaves = definePrefab(IsA(Part), Sway({ give: 0.06 }), shaped('ball', 'leaf', 0.48, 0.42, 0.48));
const Bough = definePrefab(
  IsA(Part),
  Place({ y: 0.7, lean: 0.85 }),
  Sway({ give: 0.06 }),
  shaped('pole', 'bark', 0.06, 0.6, 0.06),
);
definePrefab(ChildOf(Bough), IsA(Leaves), Place({ y: 0.75 }));

const Oak = definePrefab(IsA(Tree), shaped('pole', 'bark', 0.15, 1.4, 0.15));
for (const turn of [0, 2.1, 4.2]) definePrefab(ChildOf(Oak), IsA(Bough), Place({ turn }));
definePrefab(ChildOf(Oak), IsA(Leaves), Place({ y: 1.65, scale: 1.3 }));

const Birch = definePrefab(
  IsA(Tree),
  Palette({ leaf: 0xa9c53f, bark: 0xece6d8 }),
  Sway({ give: 0.06 }),
  shaped('pole', 'bark', 0.08, 1.7, 0.08),
);
definePrefab(ChildOf(Birch), IsA(Leaves), Place({ y: 1.85 }), shaped('ball', 'leaf', 0.42, 0.8, 0.42));
for (const turn of [0, 3])
  definePrefab(ChildOf(Birch), IsA(Bough), Place({ y: 0.9 + turn / 15, turn, scale: 0.55 }));

// These inherit every child of their base. One changes only a colour, and the other adds children of its own.
const Maple = definePrefab(IsA(Oak), Palette({ leaf: 0xe2582a }));
const Apple = definePrefab(IsA(Oak), Palette({ leaf: 0x6fae45 }));
const Fruit = definePrefab(IsA(Part), shaped('ball', 'fruit', 0.1, 0.1, 0.1));
for (let i = 0; i < 6; i++) {
  const [reach, y] = i % 2 === 0 ? [0.95, 1.4] : [0.52, 1.9];
  definePrefab(
    ChildOf(Apple),
    IsA(Fruit),
    Place({ x: -reach * Math.cos(i * 1.05), y, z: reach * Math.sin(i * 1.05) }),
  );
}

export const species = { Spruce, Birch, Oak, Maple, Apple } satisfies Record<string, Prefab>;
export type Species = keyof typeof species;
