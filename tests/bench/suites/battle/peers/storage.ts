// What the hand-written loops need of an ECS. Both peers give them their columns, since that is the fastest way
// in each: bitECS has no other, and koota's documentation advises it where speed matters.

/** The fields of each component. They are those of the example's traits, with a column for each number. */
export const SCHEMAS = {
  Unit: { serial: 0, team: 0, kind: 0, state: 0, health: 0, reload: 0, turret: 0 },
  Body: { x: 0, z: 0, radius: 0, headingX: 0, headingZ: 0 },
  Crowd: { pushX: 0, pushZ: 0, blocked: 0 },
  Target: { enemy: 0, dx: 0, dz: 0 },
  // A column of ids is faster than either library's relations.
  Turret: { hull: 0, aimX: 0, aimZ: 0 },
  Shot: { team: 0, kind: 0, enemy: 0, enemySerial: 0, progress: 0, pace: 0 },
  Path: { fromX: 0, fromY: 0, fromZ: 0, toX: 0, toY: 0, toZ: 0 },
  Transform: { x: 0, y: 0, z: 0, qx: 0, qy: 0, qz: 0, qw: 0, scaleX: 0, scaleY: 0, scaleZ: 0 },
  Paint: { red: 0, green: 0, blue: 0 },
};

export type ComponentName = keyof typeof SCHEMAS;

export type Column = Record<number, number>;

export type Columns = { [Name in ComponentName]: Record<keyof (typeof SCHEMAS)[Name], Column> };

/** In a field that holds an id: no entity. */
export const NONE = -1;

export interface Storage {
  readonly columns: Columns;
  /** Returns the id of an entity with the components of a model. A unit also gets its team's tag. */
  spawn(model: number, team: number): number;
  destroy(id: number): void;
  /** A list of ids is good until the next spawn or destroy. */
  army(team: number): ArrayLike<number>;
  model(model: number): ArrayLike<number>;
}

const UNIT: ComponentName[] = ['Unit', 'Body', 'Crowd', 'Target', 'Transform', 'Paint'];
const TURRET: ComponentName[] = ['Turret', 'Transform', 'Paint'];
const SHOT: ComponentName[] = ['Shot', 'Path', 'Transform', 'Paint'];

/** The components of each model, besides its tag. */
export const COMPONENTS = [UNIT, UNIT, TURRET, UNIT, TURRET, SHOT, SHOT];

/** More than the ids that a battle of `count` units uses. */
export function capacityFor(count: number): number {
  return Math.ceil(1.5 * count) + 100;
}
