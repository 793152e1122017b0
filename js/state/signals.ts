import type { Attempt, Hook, Listener } from '../base/attempt.js';
import { closeBatch } from '../base/batch.js';
import { Listeners, type Hooks } from '../base/listeners.js';
import { $alive } from '../base/symbols.js';
import type { Handle } from '../entity/handle.js';

/** A component's hooks, and the way to the store that they are given. */
export interface HookSource {
  readonly hooks: Hooks;
  dataFor(target: Handle | undefined): unknown;
}

/**
 * The listeners to entities arriving and departing: in a trait, in a query or in the world itself.
 *
 * A listener may change the world, so a second event for an entity can happen before every listener has heard
 * of the first. Each event is therefore a notice that remembers how far it has got, and a nested operation
 * finishes the open one first. So each listener hears of each event once, and in the order that they happened.
 */
export class Signals {
  readonly arrivals = new Listeners();
  readonly departures = new Listeners();
  // The latest open notice of each row. There is seldom more than one, and that one needs no map.
  private first: Notice | undefined = undefined;
  private others: Map<number, Notice> | undefined = undefined;
  readonly source: HookSource | undefined;

  constructor(source?: HookSource) {
    this.source = source;
  }

  get hasListeners(): boolean {
    const hooks = this.source?.hooks;
    return (
      this.arrivals.size + this.departures.size + (hooks ? hooks.arrivals.size + hooks.departures.size : 0) >
      0
    );
  }

  post(
    row: number,
    entity: Handle,
    target: Handle | undefined,
    isArrival: boolean,
    detail?: unknown,
  ): Notice {
    const replaced = this.openAt(row);
    let earlier = replaced;
    if (earlier?.entity !== entity) {
      earlier = undefined;
    } else if (isArrival && earlier.isArrival && target !== undefined) {
      // An exclusive relation was aimed twice in one call. Only the last target was ever visible.
      earlier.withdraw();
    }
    const notice = new Notice(this, row, entity, target, isArrival, earlier, detail);
    if (replaced !== undefined) this.close(replaced);
    if (this.first === undefined) this.first = notice;
    else (this.others ??= new Map()).set(row, notice);
    notice.isOpen = true;
    return notice;
  }

  /** The open notice that this entity is departing, if there is one. */
  departureOf(row: number, entity: Handle, target: Handle | undefined): Notice | undefined {
    const notice = this.openAt(row);
    if (notice === undefined || notice.isArrival) return undefined;
    return notice.entity === entity && notice.target === target ? notice : undefined;
  }

  /** Tells the listeners that an entity is about to depart. The caller closes the notice once it has. */
  announceDeparture(
    row: number,
    entity: Handle,
    target: Handle | undefined,
    attempt: Attempt,
    reset = true,
  ): Notice {
    const notice = this.departureOf(row, entity, target) ?? this.post(row, entity, target, false, reset);
    notice.deliver(attempt);
    return notice;
  }

  clear(): void {
    this.arrivals.clear();
    this.departures.clear();
    if (this.first !== undefined) this.close(this.first);
    for (const notice of this.others?.values() ?? []) this.close(notice);
  }

  /** Returns whether the notice was open. */
  close(notice: Notice): boolean {
    if (!notice.isOpen) return false;
    notice.isOpen = false;
    if (notice === this.first) this.first = undefined;
    else if (this.others!.size > 1) this.others!.delete(notice.row);
    else this.others = undefined;
    return true;
  }

  private openAt(row: number): Notice | undefined {
    return this.first?.row === row ? this.first : this.others?.get(row);
  }
}

interface HookCalls {
  readonly hooks: Listeners<Hook>;
  readonly audience: readonly Hook[];
  called: number;
  readonly detail: unknown;
  readonly data: unknown;
}

/** One event, on its way to the listeners. */
export class Notice {
  declare readonly entity: Handle;
  declare readonly target: Handle | undefined;
  declare readonly isArrival: boolean;
  declare readonly row: number;
  /** False once it has been closed, perhaps by a nested operation, or a later one has been posted. */
  declare isOpen: boolean;
  declare private readonly signals: Signals;
  declare private earlier: Notice | undefined;
  /** Those who were listening when it happened, and how many of them have been called. */
  declare private readonly audience: readonly Listener[];
  declare private called: number;
  declare private readonly hookCalls: HookCalls | undefined;

  constructor(
    signals: Signals,
    row: number,
    entity: Handle,
    target: Handle | undefined,
    isArrival: boolean,
    earlier: Notice | undefined,
    detail: unknown,
  ) {
    this.signals = signals;
    this.row = row;
    this.isOpen = false;
    this.entity = entity;
    this.target = target;
    this.isArrival = isArrival;
    this.earlier = earlier;
    this.audience = (isArrival ? signals.arrivals : signals.departures).snapshot();
    this.called = 0;
    const hooks = isArrival ? signals.source?.hooks.arrivals : signals.source?.hooks.departures;
    this.hookCalls = hooks?.size
      ? { hooks, audience: hooks.snapshot(), called: 0, detail, data: signals.source!.dataFor(target) }
      : undefined;
  }

  /** Calls those who have yet to hear of it. Hooks fill and clear the store, so listeners run between the two. */
  deliver(attempt: Attempt): void {
    this.prepare(attempt);
    const { audience } = this;
    const listeners = this.isArrival ? this.signals.arrivals : this.signals.departures;
    while (this.called < audience.length) {
      const listener = audience[this.called++];
      if (listeners.stillHas(audience, listener)) attempt.call(listener, this.entity, this.target);
    }
    if (this.hookCalls !== undefined) this.callHooks(this.hookCalls, attempt);
  }

  /** Does what must come before any listener: the event before this one, and the add hooks. */
  prepare(attempt: Attempt): void {
    if (this.earlier !== undefined) {
      this.earlier.deliver(attempt);
      this.earlier = undefined;
    }
    if (this.hookCalls !== undefined && this.isArrival) this.callHooks(this.hookCalls, attempt);
  }

  private callHooks(calls: HookCalls, attempt: Attempt): void {
    closeBatch();
    // Only a reset of the world can kill the entity without finishing this notice first.
    while (calls.called < calls.audience.length && this.entity[$alive]) {
      const hook = calls.audience[calls.called++];
      try {
        if (calls.hooks.stillHas(calls.audience, hook))
          hook(this.entity, this.target, calls.detail, calls.data);
      } catch (error) {
        attempt.fail(error);
      }
    }
  }

  withdraw(): void {
    this.called = this.audience.length;
    if (this.hookCalls !== undefined) this.hookCalls.called = Infinity;
  }

  /** Returns whether it was open. */
  close(): boolean {
    return this.signals.close(this);
  }
}

/** Appends a notice to a list that is made on first need, and no longer than it has to be. */
export function withNotice(notices: Notice[] | undefined, notice: Notice): Notice[] {
  if (notices === undefined) return [notice];
  notices.push(notice);
  return notices;
}

/** Delivers and closes notices of things that have already happened. */
export function deliverAll(notices: readonly Notice[], attempt: Attempt): void {
  if (notices.length > 1) for (const notice of notices) notice.prepare(attempt);
  for (let i = 0; i < notices.length; i++) {
    notices[i].deliver(attempt);
    notices[i].close();
  }
}
