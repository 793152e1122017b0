import { trait, types } from 'parvi';

export const Position = trait({ xy: types.vec2() });
export const Velocity = trait({ xy: types.vec2() });
/** The acceleration that a boid has chosen. It is all that the workers write, and none of them reads it. */
export const Steering = trait({ xy: types.vec2() });
export const Species = trait({ index: types.u8() });

export const traits = { Position, Velocity, Steering, Species };
