import type { Handle } from '../entity/handle.js';
import type { Attempt, Listener } from './attempt.js';

/**
 * The listeners to entities arriving and departing: in a trait, in a query or in the world itself.
 *
 * A listener may change the world, so a second event for an entity can happen before every listener has heard
 * of the first. Each event is therefore a notice that remembers how far it has got, and a nested operation
 * finishes the open one first. So each listener hears of each event once, and in the order that they happened.
 */
export class Signals {
  readonly arrivals = new Set<Listener>();
  readonly departures = new Set<Listener>();
  /** The latest open notice of each row. */
  readonly open: (Notice | undefined)[] = [];

  get hasListeners(): boolean {
    return this.arrivals.size + this.departures.size > 0;
  }

  post(row: number, entity: Handle, target: Handle | undefined, isArrival: boolean): Notice {
    let earlier = this.open[row];
    if (earlier?.entity !== entity) {
      earlier = undefined;
    } else if (isArrival && earlier.isArrival) {
      // An exclusive relation was aimed twice in one call. Only the last target was ever visible.
      earlier.withdraw();
    }
    return (this.open[row] = new Notice(this, row, entity, target, isArrival, earlier));
  }

  /** The open notice that this entity is departing, if there is one. */
  departureOf(row: number, entity: Handle, target: Handle | undefined): Notice | undefined {
    const notice = this.open[row];
    const isIt =
      notice !== undefined && !notice.isArrival && notice.entity === entity && notice.target === target;
    return isIt ? notice : undefined;
  }

  /** Tells the listeners that an entity is about to depart. The caller closes the notice once it has. */
  announceDeparture(row: number, entity: Handle, target: Handle | undefined, attempt: Attempt): Notice {
    const notice = this.departureOf(row, entity, target) ?? this.post(row, entity, target, false);
    notice.deliver(attempt);
    return notice;
  }

  clear(): void {
    this.arrivals.clear();
    this.departures.clear();
    this.open.length = 0;
  }
}

const NOBODY = new Set<Listener>();

/** One event, on its way to the listeners. */
export class Notice {
  declare readonly entity: Handle;
  declare readonly target: Handle | undefined;
  declare readonly isArrival: boolean;
  declare private readonly signals: Signals;
  declare private readonly row: number;
  declare private earlier: Notice | undefined;
  declare private waiting: Iterator<Listener, undefined> | undefined;

  constructor(
    signals: Signals,
    row: number,
    entity: Handle,
    target: Handle | undefined,
    isArrival: boolean,
    earlier: Notice | undefined,
  ) {
    this.signals = signals;
    this.row = row;
    this.entity = entity;
    this.target = target;
    this.isArrival = isArrival;
    this.earlier = earlier;
    this.waiting = undefined;
  }

  /** Calls the listeners that have yet to hear of it. */
  deliver(attempt: Attempt): void {
    this.earlier?.deliver(attempt);
    this.earlier = undefined;
    const waiting = (this.waiting ??= (
      this.isArrival ? this.signals.arrivals : this.signals.departures
    ).values());
    for (let next = waiting.next(); !next.done; next = waiting.next()) {
      attempt.call(next.value, this.entity, this.target);
    }
  }

  withdraw(): void {
    this.waiting = NOBODY.values();
  }

  /** Returns false if a nested operation has already closed it or posted a later one. */
  close(): boolean {
    if (this.signals.open[this.row] !== this) return false;
    this.signals.open[this.row] = undefined;
    return true;
  }
}

/** Delivers and closes notices of things that have already happened. */
export function deliverAll(notices: readonly Notice[], attempt: Attempt): void {
  for (const notice of notices) {
    notice.deliver(attempt);
    notice.close();
  }
}
