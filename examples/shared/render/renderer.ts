/** A view of floats that becomes one vertex buffer. It goes to the GPU as it is, with no copy in between. */
export interface Stream {
  view: ArrayBufferView;
  /** The bytes from one point to the next. */
  stride: number;
  /** Across all streams, attributes take the shader's locations in order. */
  attributes: readonly { offset: number; floats: 1 | 3 }[];
}

/**
 * A page's vertex shader, in both languages. It is given `frame`, with `camera`, `time`, `lead` and `energy`,
 * and gives each point a position and an amount of `light`.
 */
export interface PointShader {
  wgsl: string;
  glsl: string;
}

/** Adds up points of light in a floating-point image, blurs that into a glow, and tone-maps the two. */
export interface Renderer {
  readonly name: 'webgpu' | 'webgl2';
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware: boolean;
  /** How many frames the GPU has yet to finish. Throws once the GPU is lost. */
  backlog(): number;
  upload(streams: readonly Stream[]): void;
  /** Draws `count` of the uploaded points: the first, and each `every`th after it. */
  draw(count: number, every: number, frame: Float32Array<ArrayBuffer>): void;
}

/** The size of `frame`: a matrix, three floats and padding. */
export const FRAME_FLOATS = 20;

/** The sizes of the image and of its ever smaller, blurred copies. */
export function levelSizes({ width, height }: HTMLCanvasElement): [number, number][] {
  return [1, 4, 8, 16, 32].map((divisor) => [Math.ceil(width / divisor), Math.ceil(height / divisor)]);
}

/** Each blur pass as its source and target level: down the levels, then back up, adding to what is there. */
export const BLUR_PASSES = [
  [0, 1],
  [1, 2],
  [2, 3],
  [3, 4],
  [4, 3],
  [3, 2],
  [2, 1],
] as const;

/** Indices that pick each `every`th point. There are spare ones, so that a changing count seldom needs more. */
export function spacedIndices(count: number, every: number): Uint32Array<ArrayBuffer> {
  return new Uint32Array(withRoom(count)).map((_, i) => i * every);
}

/** A size to allocate for `needed`, with room to grow, in whole 4-byte words. */
export function withRoom(needed: number): number {
  return Math.ceil((needed * 1.1 + 1) / 4) * 4;
}
