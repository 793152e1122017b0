// The numbers of the game. Lengths are in metres and times in seconds.

/** The time that one tick covers. */
export const TICK = 1 / 30;

/** The values of `Unit.team`. Red starts at negative x, and blue at positive x. */
export const TEAM = { red: 0, blue: 1 } as const;

/** Each team's red, green and blue in linear light. */
export const TEAM_COLORS: [number, number, number][] = [
  [0.9, 0.13, 0.07],
  [0.08, 0.35, 1],
];

/** The values of `Unit.kind`, which index `STATS`. */
export const KIND = { infantry: 0, tank: 1, artillery: 2 } as const;

/** The values of `Unit.state`. */
export const STATE = { advance: 0, chase: 1, attack: 2, retreat: 3 } as const;

export interface Stats {
  health: number;
  /** The room that it keeps around itself. */
  radius: number;
  speed: number;
  /** How much of the way to a new direction it turns in one tick. */
  agility: number;
  /** Whether it tilts with the ground. */
  isVehicle: boolean;
  /** How far it sees an enemy. */
  sight: number;
  /** How far it shoots. */
  range: number;
  reload: number;
  damage: number;
  /** The radius of its shot's blast. With 0, only the target is hit. */
  blast: number;
  shotSpeed: number;
  /** The height of its shot's arc, as a share of the distance. */
  arc: number;
  /** The height above the ground from which it shoots. */
  muzzle: number;
}

export const STATS: Stats[] = [
  {
    health: 60,
    radius: 0.9,
    speed: 6,
    agility: 0.25,
    isVehicle: false,
    sight: 36,
    range: 22,
    reload: 1.2,
    damage: 4,
    blast: 0,
    shotSpeed: 70,
    arc: 0,
    muzzle: 1.2,
  },
  {
    health: 400,
    radius: 2,
    speed: 7,
    agility: 0.08,
    isVehicle: true,
    sight: 44,
    range: 30,
    reload: 3,
    damage: 14,
    blast: 1.2,
    shotSpeed: 60,
    arc: 0.02,
    muzzle: 1.5,
  },
  {
    health: 160,
    radius: 2,
    speed: 5,
    agility: 0.06,
    isVehicle: true,
    sight: 80,
    range: 72,
    reload: 6,
    damage: 16,
    blast: 3.6,
    shotSpeed: 36,
    arc: 0.3,
    muzzle: 1.8,
  },
];

export const RULES = {
  tick: TICK,
  /** The speed at which a neighbour that overlaps completely pushes a unit away. */
  separation: 9,
  /** How strongly an overlap with those ahead slows a unit. This makes ranks queue and not pile up. */
  braking: 7,
  /** How strongly a slope slows a unit. */
  climbing: 4,
  /** A unit retreats below this share of its health. */
  retreatBelow: 0.25,
  /** A retreating unit turns back at this share of its health. */
  rallyAt: 0.6,
  /** The share of its health that a retreating unit regains in a second. */
  healing: 0.06,
  /** How much of the way to its target a turret turns in one tick. */
  turretAgility: 0.15,
};
