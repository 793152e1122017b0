import type { Handle } from '../entity/handle.js';
import type { Attempt, Listener } from './attempt.js';
import { Listeners } from './listeners.js';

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
  /** The latest open notice of each row. */
  readonly open: (Notice | undefined)[] = [];

  get hasListeners(): boolean {
    return this.arrivals.size + this.departures.size > 0;
  }

  post(row: number, entity: Handle, target: Handle | undefined, isArrival: boolean): Notice {
    let earlier = this.openAt(row);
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
    const notice = this.openAt(row);
    if (notice === undefined || notice.isArrival) return undefined;
    return notice.entity === entity && notice.target === target ? notice : undefined;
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

  private openAt(row: number): Notice | undefined {
    return row < this.open.length ? this.open[row] : undefined;
  }
}

/** One event, on its way to the listeners. */
export class Notice {
  declare readonly entity: Handle;
  declare readonly target: Handle | undefined;
  declare readonly isArrival: boolean;
  declare private readonly signals: Signals;
  declare private readonly row: number;
  declare private earlier: Notice | undefined;
  /** Those who were listening when it happened, and how many of them have been called. */
  declare private readonly audience: readonly Listener[];
  declare private called: number;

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
    this.audience = (isArrival ? signals.arrivals : signals.departures).snapshot();
    this.called = 0;
  }

  /** Calls the listeners that have yet to hear of it. */
  deliver(attempt: Attempt): void {
    if (this.earlier !== undefined) {
      this.earlier.deliver(attempt);
      this.earlier = undefined;
    }
    const { audience } = this;
    const listeners = this.isArrival ? this.signals.arrivals : this.signals.departures;
    while (this.called < audience.length) {
      const listener = audience[this.called++];
      if (listeners.stillHas(audience, listener)) attempt.call(listener, this.entity, this.target);
    }
  }

  withdraw(): void {
    this.called = this.audience.length;
  }

  /** False once it has been closed, perhaps by a nested operation, or a later one has been posted. */
  get isOpen(): boolean {
    return this.signals.open[this.row] === this;
  }

  /** Returns whether it was open. */
  close(): boolean {
    if (!this.isOpen) return false;
    this.signals.open[this.row] = undefined;
    return true;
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
  for (let i = 0; i < notices.length; i++) {
    notices[i].deliver(attempt);
    notices[i].close();
  }
}
