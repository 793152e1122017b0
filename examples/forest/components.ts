import { setNames, trait, types } from 'parvi';

/** How a part is turned on its parent in still air, and how far it bends in the wind, all in radians. */
export const Sway = trait({ turn: types.f32(), lean: types.f32(), give: types.f32() });

/** The colours of a whole tree, kept on its root. */
export const Palette = trait({ leaf: 0x4f8f3a, bark: 0x6b4a32, fruit: 0xe0301e });
/** Which of its tree's colours a part has. */
export const Coat = trait({ of: 'bark' as 'leaf' | 'bark' | 'fruit' });
export const Paint = trait({ rgb: types.vec3() });

/** `size` is the scale that the tree grows to. */
export const Growing = trait({ seconds: 0, size: 1 });
export const Falling = trait({ seconds: 0 });

/** A tag for each geometry. All parts with one are a single draw call. */
export const shapes = {
  trunk: trait(),
  stoutTrunk: trait(),
  slimTrunk: trait(),
  bough: trait(),
  cone: trait(),
  ball: trait(),
};

setNames({ Sway, Palette, Coat, Paint, Growing, Falling, ...shapes });
