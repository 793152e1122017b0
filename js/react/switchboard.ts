import { Attempt, type Listener } from '../base/attempt.js';
import type { WorldState } from '../state/world-state.js';
import type { Definition } from '../trait/definition.js';
import { onComponent } from '../world/events.js';

/** The kinds of event that a component has. */
export type EventName = 'onAdd' | 'onRemove' | 'onChange';

/**
 * Passes one kind of event of one trait to the hooks that watch that entity. A listener for each hook would make
 * a frame take quadratic time in a list of components.
 */
export class Switchboard {
  /** Stays the same for as long as it is certain that no event has happened. */
  stamp = 0;
  private readonly byId = new Map<number, Set<Listener>>();
  private readonly connect: (listener: Listener) => () => void;
  private disconnect: (() => void) | undefined = undefined;

  constructor(connect: (listener: Listener) => () => void) {
    this.connect = connect;
  }

  /** Starts to count events. Without subscribers it stops again at the first, so a render may call it. */
  open(): number {
    // A world keeps a listener once, however often it is given, and a reset may have dropped it.
    this.disconnect = this.connect(this.dispatch);
    return this.stamp;
  }

  subscribe(id: number, listener: Listener): () => void {
    this.open();
    const listeners = this.byId.get(id) ?? new Set();
    this.byId.set(id, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.byId.delete(id);
      this.closeIfUnused();
    };
  }

  private readonly dispatch: Listener = (entity, target) => {
    this.stamp++;
    const listeners = this.byId.get(entity.entityId);
    if (listeners === undefined) return this.closeIfUnused();
    const attempt = new Attempt();
    for (const listener of listeners) attempt.call(listener, entity, target);
    attempt.finish();
  };

  private closeIfUnused(): void {
    if (this.byId.size > 0) return;
    this.stamp++;
    this.disconnect?.();
  }
}

const switchboards = new WeakMap<WorldState, Map<string, Switchboard>>();

/** The switchboard for one kind of event of a trait or a relation. */
export function switchboardOf(world: WorldState, definition: Definition, event: EventName): Switchboard {
  const ofWorld = switchboards.get(world) ?? new Map<string, Switchboard>();
  const key = event + definition.index;
  if (!ofWorld.has(key)) {
    ofWorld.set(key, new Switchboard((listener) => onComponent(world, event, definition.trait, listener)));
    switchboards.set(world, ofWorld);
  }
  return ofWorld.get(key)!;
}
