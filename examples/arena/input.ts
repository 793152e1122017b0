/** How far a drag goes for full speed, in CSS pixels. */
const STICK_RADIUS = 40;

/** Gives a function that reads the wished direction, at most 1 long, from the keys or from a drag on `canvas`. */
export function watchDirection(canvas: HTMLCanvasElement) {
  const held = new Set<string>();
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  const pressed = (...codes: string[]) => Number(codes.some((code) => held.has(code)));

  let drag: { from: PointerEvent; to: PointerEvent } | undefined;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag ??= { from: event, to: event };
  };
  canvas.onpointermove = (event) => {
    if (event.pointerId === drag?.from.pointerId) drag.to = event;
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId === drag?.from.pointerId) drag = undefined;
  };

  return () => {
    const [x, y] = drag
      ? [
          (drag.to.clientX - drag.from.clientX) / STICK_RADIUS,
          (drag.from.clientY - drag.to.clientY) / STICK_RADIUS,
        ]
      : [
          pressed('KeyD', 'ArrowRight') - pressed('KeyA', 'ArrowLeft'),
          pressed('KeyW', 'ArrowUp') - pressed('KeyS', 'ArrowDown'),
        ];
    const length = Math.max(1, Math.hypot(x, y));
    return [x / length, y / length];
  };
}
