import type { Modifier, QueryParameter, Relation, Trait } from 'parvi';
import type { Game } from './game.js';
import type { Side } from './side.js';

/** What can happen to an entity that koota's tracking then gets wrong. */
type Trouble =
  /** A spawn enters every tracking query that needs no trait. */
  | 'spawned since the last run'
  /** Toggling IsExcluded replays events that were read, and loses others. */
  | 'ever excluded'
  /** With two traits, an event still counts after it was undone. */
  | 'ever lost one'
  | 'ever regained one'
  /** Gaining one trait takes an entity out of an Or that its other trait has matched. */
  | 'gained one since the last run';

type Tracker = (...terms: (Trait | Relation)[]) => Modifier;

interface Tracked {
  readonly title: string;
  readonly kind: (typeof KINDS)[number];
  readonly terms: (side: Side, Tracker: Tracker) => QueryParameter[];
  readonly troubles: Trouble[];
}

const KINDS = ['createAdded', 'createRemoved', 'createChanged'] as const;

const tracked: Tracked[] = KINDS.flatMap((kind, k): Tracked[] => {
  const undone = kind === 'createRemoved' ? 'ever regained one' : 'ever lost one';
  const alone = (title: string, pick: (side: Side) => Parameters<Tracker>): Tracked => ({
    kind,
    title: `${kind} ${title}`,
    terms: (side, Tracker) => [Tracker(...pick(side))],
    troubles: ['spawned since the last run'],
  });
  return [
    alone('Plain', ({ traits }) => [traits.Plain]),
    alone('Factory', ({ traits }) => [traits.Factory]),
    alone('Owes', ({ relations }) => [relations.Owes]),
    {
      kind,
      title: `${kind} Buffer, anchored`,
      terms: ({ traits, anchors }, Tracker) => [anchors[0], Tracker(traits.Buffer)],
      troubles: [],
    },
    {
      kind,
      title: `${kind} Plain and Buffer`,
      terms: ({ traits, anchors }, Tracker) => [anchors[0], Tracker(traits.Plain, traits.Buffer)],
      troubles: [undone],
    },
    {
      kind,
      title: `${kind} Plain or Buffer`,
      // koota's hash leaves out the modifiers in an Or, so each of these needs a trait of its own beside it.
      terms: ({ library, traits, anchors }, Tracker) => [
        anchors[k],
        library.Or(Tracker(traits.Plain), Tracker(traits.Buffer)),
      ],
      troubles: kind === 'createAdded' ? [undone] : [undone, 'gained one since the last run'],
    },
  ];
});

/** In koota, the queries of every tenth tracker can have the same hash as a query on a pair. */
function makeTracker(side: Side, kind: Tracked['kind']): Tracker {
  const Tracker: Tracker = side.library[kind]();
  return Tracker().id % 10 === 0 ? makeTracker(side, kind) : Tracker;
}

/** Runs tracking queries on both sides. It is made anew after a reset, which koota's trackers do not survive. */
export class Tracking {
  private readonly game: Game;
  private readonly troubled = tracked.map(() => new Map<Trouble, Set<number>>());

  constructor(game: Game) {
    this.game = game;
    // koota's first run of a tracking query ignores its other terms.
    game.both('make trackers', (side) => {
      const trackers = new Map(KINDS.map((kind) => [kind, makeTracker(side, kind)]));
      side.tracking = tracked.map(({ kind, terms }) => terms(side, trackers.get(kind)!));
      return side.tracking.map((terms) => side.world.query(...terms).length);
    });
    const { world, traits, anchors, library } = game.parvi;
    world.onAdd(anchors[0], (entity) => this.note('spawned since the last run', game.parvi.label(entity)!));
    world.onAdd(library.IsExcluded, (entity) => this.note('ever excluded', game.parvi.label(entity)!));
    for (const trait of [traits.Plain, traits.Buffer]) {
      const lost = new Set<number>();
      world.onRemove(trait, (entity) => {
        lost.add(game.parvi.label(entity)!);
        this.note('ever lost one', game.parvi.label(entity)!);
      });
      world.onAdd(trait, (entity) => {
        const label = game.parvi.label(entity)!;
        this.note('gained one since the last run', label);
        if (lost.has(label)) this.note('ever regained one', label);
      });
    }
  }

  private note(trouble: Trouble, label: number): void {
    for (const troubled of this.troubled)
      troubled.set(trouble, (troubled.get(trouble) ?? new Set()).add(label));
  }

  /** Returns the query's title if it matched anything. */
  runOne(): string | undefined {
    const index = this.game.below(tracked.length);
    const { title, troubles } = tracked[index];
    const troubled = this.troubled[index];
    const isSound = (label: number) =>
      ![...troubles, 'ever excluded' as const].some((trouble) => troubled.get(trouble)?.has(label));
    const matches = this.game.both(title, (side) =>
      side.sorted(side.world.query(...side.tracking[index])).filter(isSound),
    );
    troubled.delete('spawned since the last run');
    troubled.delete('gained one since the last run');
    return matches.length > 0 ? title : undefined;
  }
}

export const TRACKING_QUERIES = tracked.length;
