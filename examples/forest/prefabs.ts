import { ChildOf, definePrefab, IsA, setNames, type Prefab } from 'parvi';
import { Transform, WorldTransform } from 'parvi/scene';
import { Coat, Paint, Palette, shapes, Sway } from './components.js';

const above = (y: number, size = 1) => Transform({ position: [0, y, 0], scale: [size, size, size] });

const Part = definePrefab(Transform, WorldTransform, Sway, Coat, Paint);

/** The root of every tree, which is also its trunk. */
export const Tree = definePrefab(IsA(Part), Palette, Sway({ give: 0.03 }));

// A spruce is a chain of tiers. Each is a child of the one below, so the tip bends the most.
const Spruce = definePrefab(IsA(Tree), shapes.trunk, Palette({ leaf: 0x1f6b4a }), Sway({ give: 0.015 }));
const Tier = definePrefab(
  IsA(Part),
  shapes.cone,
  Coat({ of: 'leaf' }),
  above(0.55, 0.78),
  Sway({ turn: 0.5, give: 0.035 }),
);
const LowTier = definePrefab(ChildOf(Spruce), IsA(Tier), above(0.4));
const MiddleTier = definePrefab(ChildOf(LowTier), IsA(Tier));
const HighTier = definePrefab(ChildOf(MiddleTier), IsA(Tier));
const TopTier = definePrefab(ChildOf(HighTier), IsA(Tier));

// A bough brings its leaves along to whichever tree it is a child of.
const Leaves = definePrefab(IsA(Part), shapes.ball, Coat({ of: 'leaf' }), Sway({ give: 0.06 }));
const Bough = definePrefab(IsA(Part), shapes.bough, above(0.7), Sway({ lean: 0.85, give: 0.06 }));
const BoughLeaves = definePrefab(ChildOf(Bough), IsA(Leaves), above(0.75));

const Oak = definePrefab(IsA(Tree), shapes.stoutTrunk);
for (const turn of [0, 2.1, 4.2])
  setNames({ OakBough: definePrefab(ChildOf(Oak), IsA(Bough), Sway({ turn })) });
const OakCrown = definePrefab(ChildOf(Oak), IsA(Leaves), above(1.65, 1.3));

const Birch = definePrefab(
  IsA(Tree),
  shapes.slimTrunk,
  Palette({ leaf: 0xa9c53f, bark: 0xece6d8 }),
  Sway({ give: 0.06 }),
);
const BirchCrown = definePrefab(
  ChildOf(Birch),
  IsA(Leaves),
  Transform({ position: [0, 1.85, 0], scale: [0.88, 1.9, 0.88] }),
);
for (const turn of [0, 3])
  setNames({
    BirchBough: definePrefab(ChildOf(Birch), IsA(Bough), above(0.9 + turn / 15, 0.55), Sway({ turn })),
  });

// These inherit every child of their base. One changes only a colour, and the other adds children of its own.
const Maple = definePrefab(IsA(Oak), Palette({ leaf: 0xe2582a }));
const Apple = definePrefab(IsA(Oak), Palette({ leaf: 0x6fae45 }));
const Fruit = definePrefab(
  IsA(Part),
  shapes.ball,
  Coat({ of: 'fruit' }),
  Transform({ scale: [0.21, 0.24, 0.21] }),
);
for (let i = 0; i < 6; i++) {
  const [reach, y] = i % 2 === 0 ? [0.95, 1.4] : [0.52, 1.9];
  const AppleFruit = definePrefab(
    ChildOf(Apple),
    IsA(Fruit),
    Transform({ position: [-reach * Math.cos(i * 1.05), y, reach * Math.sin(i * 1.05)] }),
  );
  setNames({ AppleFruit });
}

export const species = { Spruce, Birch, Oak, Maple, Apple } satisfies Record<string, Prefab>;
export type Species = keyof typeof species;

setNames({ Part, Tree, Tier, LowTier, MiddleTier, HighTier, TopTier, ...species });
setNames({ Leaves, Bough, BoughLeaves, OakCrown, BirchCrown, Fruit });
