import { defineComponent, trait } from 'parvi';
import { Color, Matrix4 } from 'three';

/** Where a part sits on its parent. It is a trait, so an override may name just the fields that differ. */
export const Place = trait({ x: 0, y: 0, z: 0, turn: 0, lean: 0, scale: 1 });

/** How far a part bends in the wind, in radians. */
export const Sway = trait({ give: 0 });

/** The colours of a whole tree, kept on its root. */
export const Palette = trait({ leaf: 0x4f8f3a, bark: 0x6b4a32, fruit: 0xe0301e });

export const Growing = trait({ seconds: 0 });
export const Falling = trait({ seconds: 0 });

/** What a part comes to once its ancestors are taken into account. */
export interface PoseOfPart {
  matrix: Matrix4;
  root: number;
}

export const Pose = defineComponent<Map<number, PoseOfPart>>(
  () => new Map(),
  (world, poses, eid) => poses.set(eid, { matrix: new Matrix4(), root: eid }),
  (world, poses, eid) => poses.delete(eid),
);

export type Solid = 'pole' | 'cone' | 'ball';

export interface ShapeParams {
  solid: Solid;
  size: [number, number, number];
  /** Which of the tree's colours it has. */
  coat: 'leaf' | 'bark' | 'fruit';
}

/** What is drawn for a part. Its `tint` keeps two trees of one species from looking the same. */
export const Shape = defineComponent<Map<number, ShapeParams & { tint: Color }>, ShapeParams>(
  () => new Map(),
  (world, shapes, eid, shape) => {
    const tint = new Color(0.9 + 0.25 * Math.sin(eid * 2.4), 0.95 + 0.12 * Math.sin(eid * 1.7), 1);
    shapes.set(eid, { ...shape, tint });
  },
  (world, shapes, eid) => shapes.delete(eid),
);
