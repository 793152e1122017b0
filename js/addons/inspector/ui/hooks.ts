import { createContext } from 'preact';
import { useContext, useLayoutEffect, useMemo, useReducer, useRef } from 'preact/hooks';
import { Scan, type Pass } from '../read/scan.js';
import type { Session } from '../session.js';

export const SessionContext = /* @__PURE__ */ createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext)!;
}

export function useRedraw(): () => void {
  const [, dispatch] = useReducer<number, void>((count) => count + 1, 0);
  return dispatch;
}

/** Whether two readings would draw the same. Only arrays and literals are looked into, and all functions are alike. */
function looksSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b) || (typeof a === 'function' && typeof b === 'function')) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((x, i) => looksSame(x, b[i]));
  if (!isLiteral(a) || !isLiteral(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => looksSame(a[key], b[key]));
}

function isLiteral(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Reads the world as it is now, and draws again whenever a later reading differs. `read` must allow for a stopped world. */
export function useLive<Reading>(read: () => Reading, intervalMs: number): Reading {
  const session = useSession();
  const redraw = useRedraw();
  const drawn = useRef<{ read: () => Reading; reading: Reading }>(undefined!);
  drawn.current = { read, reading: read() };
  useLayoutEffect(() => {
    const refresh = (): boolean => {
      const hasChanged = !looksSame(drawn.current.read(), drawn.current.reading);
      if (hasChanged) redraw();
      return hasChanged;
    };
    return session.addRefresh(refresh, intervalMs);
  }, [session, intervalMs]);
  return drawn.current.reading;
}

/** Repeats a pass while the component is shown, and starts over when `inputs` change. Read it within `useLive`. */
export function useScan<Result>(pass: Pass<Result>, inputs: readonly unknown[]): Scan<Result> {
  const session = useSession();
  const redraw = useRedraw();
  const scan = useMemo(() => new Scan(session.world, pass), inputs);
  useLayoutEffect(() => {
    scan.onFirstResult = redraw;
    return session.addScan(scan);
  }, [scan]);
  return scan;
}

/** The earlier value for as long as a new one looks the same, so that `useMemo` can skip what has not changed. */
export function useStable<Value>(value: Value): Value {
  const kept = useRef(value);
  if (!looksSame(kept.current, value)) kept.current = value;
  return kept.current;
}
