import type { Listener } from './attempt.js';

const NOBODY: readonly Listener[] = [];

/** A set of listeners that is cheap to go through while they subscribe and unsubscribe. */
export class Listeners {
  size = 0;
  private members: Set<Listener> | undefined = undefined;
  private current: readonly Listener[] | undefined = NOBODY;

  add(listener: Listener): void {
    (this.members ??= new Set()).add(listener);
    this.noteChange();
  }

  /** Adds one that is called ahead of all the others. */
  addFirst(listener: Listener): void {
    this.members = new Set([listener, ...this.snapshot()]);
    this.noteChange();
  }

  delete(listener: Listener): void {
    if (this.members?.delete(listener)) this.noteChange();
  }

  clear(): void {
    this.members = undefined;
    this.noteChange();
  }

  has(listener: Listener): boolean {
    return this.members?.has(listener) ?? false;
  }

  /** The listeners as they are now. Ask `stillHas` before calling each. */
  snapshot(): readonly Listener[] {
    return (this.current ??= [...(this.members ?? NOBODY)]);
  }

  stillHas(snapshot: readonly Listener[], listener: Listener): boolean {
    return snapshot === this.current || this.has(listener);
  }

  private noteChange(): void {
    this.size = this.members?.size ?? 0;
    this.current = undefined;
  }
}
