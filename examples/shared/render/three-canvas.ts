import { Camera, Vector2, WebGLRenderer, type Scene, type WebGLRendererParameters } from 'three';

/** Asks a context of its own, since antialiasing must be chosen before the real one is made. */
export function hasNoGpu(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const driver = gl?.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL;
  return /swiftshader|llvmpipe|software|basic render/i.test(String(gl?.getParameter(driver ?? gl.RENDERER)));
}

/** Tells whether the renderer is still on the last frame. More work for a slow one would freeze the controls. */
export class FrameFence {
  readonly #gl: WebGL2RenderingContext;
  #lastFrame: WebGLSync | null = null;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get isBehind(): boolean {
    const gl = this.#gl;
    return this.#lastFrame !== null && gl.getSyncParameter(this.#lastFrame, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /** Call it after the last draw of a frame. */
  endFrame(): void {
    const gl = this.#gl;
    gl.deleteSync(this.#lastFrame);
    this.#lastFrame = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  }
}

/** A transparent canvas that three.js draws on, at a pace that a software renderer can keep. */
export class ThreeCanvas {
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware = hasNoGpu();
  readonly renderer: WebGLRenderer;
  /** It stays at the origin, and its projection is the whole view-projection matrix. */
  readonly camera = new Camera();
  readonly #gl: WebGL2RenderingContext;
  readonly #fence: FrameFence;

  constructor(canvas: HTMLCanvasElement, parameters?: WebGLRendererParameters) {
    const gl = canvas.getContext('webgl2', { antialias: !this.isSoftware });
    if (!gl) throw new Error('This browser offers no WebGL2. Turn on its hardware acceleration.');
    this.#gl = gl;
    this.#fence = new FrameFence(gl);
    this.renderer = new WebGLRenderer({ ...parameters, canvas, context: gl });
    this.renderer.setClearAlpha(0);
  }

  /** Whether a software renderer is still on the last frame. */
  get isBehind(): boolean {
    return this.#fence.isBehind;
  }

  render(scene: Scene, viewProjection: number[]): void {
    this.camera.projectionMatrix.fromArray(viewProjection);
    this.draw(scene, this.camera);
  }

  draw(scene: Scene, camera: Camera): void {
    const { width, height } = this.#gl.canvas;
    const size = this.renderer.getSize(new Vector2());
    if (size.x !== width || size.y !== height) this.renderer.setSize(width, height, false);
    this.renderer.render(scene, camera);
    if (this.isSoftware) this.#fence.endFrame();
  }
}
