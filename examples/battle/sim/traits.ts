// What a battle is made of. Whatever is drawn has `Transform`, `WorldTransform` and `Paint`. Models face +z, with
// y up and their origin on the ground. Draw each prefab here, and the shots by `Bullet` and `Shell`.
import { ChildOf, definePrefab, trait, types } from 'parvi';
import { Transform, WorldTransform } from 'parvi/scene';
import type { Reserves } from './regiments.js';

/** A unit's team. `Unit.team` says the same, as a number. */
export const Red = trait();
export const Blue = trait();

/** The team's colour, on units, turrets and shots. */
export const Paint = trait({ rgb: types.vec3([1, 1, 1]) });

/** A soldier or a vehicle. `team`, `kind` and `state` have the values of `TEAM`, `KIND` and `STATE`. */
export const Unit = trait({
  serial: types.u32(),
  team: types.u8(),
  kind: types.u8(),
  state: types.u8(),
  health: types.f32(),
  /** The time until it can shoot. */
  reload: types.f32(),
});

/** A unit's place on the map, and the direction that it faces, which has length 1. */
export const Body = trait({
  x: types.f32(),
  z: types.f32(),
  radius: types.f32(),
  headingX: types.f32(),
  headingZ: types.f32(1),
});

/** What a unit feels of its friends: their push, and how much those ahead are in its way. */
export const Crowd = trait({ pushX: types.f32(), pushZ: types.f32(), blocked: types.f32() });

/** The nearest enemy in sight, and the way to it. The offset means nothing while there is no enemy. */
export const Target = trait({ enemy: types.ref(), dx: types.f32(), dz: types.f32() });

/** On a child of a vehicle: the direction in which it points on the map, which has length 1. */
export const Turret = trait({ aimX: types.f32(), aimZ: types.f32(1) });

/** A projectile on its way. `team` and `kind` are those of the unit that fired it. */
export const Shot = trait({
  team: types.u8(),
  kind: types.u8(),
  enemy: types.ref(),
  from: types.vec3(),
  to: types.vec3(),
  /** How much of the way it has flown, from 0 to 1. */
  progress: types.f32(),
  /** How much it flies in one tick. */
  pace: types.f32(),
});

/** A shot that hits only its target. */
export const Bullet = trait();
/** A shot with a blast. */
export const Shell = trait();

/** On the world: what is saved besides the entities. */
export const Campaign = trait(() => ({
  tick: 0,
  /** The units that each team has. */
  alive: [0, 0],
  /** The units that each team has lost. */
  losses: [0, 0],
  reserves: undefined as Reserves | undefined,
}));

const drawn = [Transform, WorldTransform, Paint] as const;
const fighting = [Unit, Body, Crowd, Target] as const;

export const Infantry = definePrefab(...drawn, ...fighting);
export const Tank = definePrefab(...drawn, ...fighting);
export const Artillery = definePrefab(...drawn, ...fighting);

/** The turret of a tank. Its origin is its pivot, 1.1 m above the hull's. */
export const TankTurret = definePrefab(
  ChildOf(Tank),
  Transform({ position: [0, 1.1, 0] }),
  WorldTransform,
  Paint,
  Turret,
);

/** The gun of an artillery piece. Its origin is its pivot, 1 m above the hull's and 0.4 m behind. */
export const ArtilleryGun = definePrefab(
  ChildOf(Artillery),
  Transform({ position: [0, 1, -0.4] }),
  WorldTransform,
  Paint,
  Turret,
);
