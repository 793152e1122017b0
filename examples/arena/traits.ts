import { definePrefab, IsA, relation, trait, types } from 'parvi';

export const METRES = { m: 1 };
export const SECONDS = { s: 1 };
export const SPEED = { m: 1, s: -1 };
export const ARENA_RADIUS = 26;

export const Body = trait({
  at: types.vec2([0, 0], METRES),
  velocity: types.vec2([0, 0], SPEED),
  radius: types.f32(0.2, METRES),
});
export const Look = trait({ color: types.vec3(), sides: types.f32(3) });
export const Foe = trait({
  speed: types.f32(3, SPEED),
  health: types.f32(1),
  /** How far it aims to one side. Foes that all aimed straight would merge into one dot. */
  swerve: types.f32(),
});
/** A shot goes through foes, and each hit takes `wear` off its life. */
export const Shot = trait({ life: types.f32(0.8, SECONDS), wear: types.f32(0.1, SECONDS) });
/** Its touch costs the player a rewind. */
export const Deadly = trait();
export const Player = trait();
/** A brood dies with its queen. */
export const Serves = relation({ exclusive: true, autoDestroy: 'orphan' });
/** On the world itself, so that a rewind takes it back too. */
export const Run = trait({ steps: 0, score: 0, charge: 1 });

export const Ship = definePrefab(Player, Body({ radius: 0.4 }), Look({ color: [0.7, 1, 1] }));
export const Bolt = definePrefab(Shot, Body({ radius: 0.13 }), Look({ color: [1, 0.9, 0.4], sides: 2 }));
export const Comet = definePrefab(
  Deadly,
  Shot({ life: 4, wear: 0 }),
  Body({ radius: 0.9 }),
  Look({ color: [1, 0.5, 0.1] }),
);
export const Mite = definePrefab(Foe, Deadly, Body, Look({ color: [1, 0.2, 0.5] }));
export const Drone = definePrefab(IsA(Mite), Foe({ speed: 3.6 }), Look({ color: [0.3, 1, 0.35], sides: 4 }));
export const Queen = definePrefab(IsA(Drone), Foe({ health: 30 }), Body({ radius: 1 }), Look({ sides: 6 }));
