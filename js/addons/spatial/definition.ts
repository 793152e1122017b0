import { EngineIndex, type FieldWords } from '../../core/engine/spatial/engine-index.js';
import {
  checkedTerms,
  definitionOf,
  untilReset,
  type Definition,
  type WorldState,
} from '../../core/extension.js';
import { checkOptions, invalid } from '../../core/util/checks.js';
import { failure } from '../../core/util/errors.js';
import { nameOf } from '../../core/util/names.js';
import { placeSources, radiusSource, type NumberSource } from './fields.js';

/** What a `SpatialIndex` is made from, and what it keeps in each world. */
export class IndexDefinition {
  readonly dimensions: number;
  /** The query's terms, with the traits that the options name. */
  readonly terms: readonly unknown[];
  /** The components that every entity had at the update. */
  readonly required: readonly Definition[];
  /** One for each dimension, and then the radius if there is one. */
  readonly sources: readonly NumberSource[];
  /** The `SpatialIndex` that users hold, and may have named. */
  facade: object | undefined = undefined;
  /** Has the worlds in which it has been updated. */
  readonly #indexes = new WeakMap<WorldState, EngineIndex>();

  constructor(query: unknown, options: unknown) {
    const terms = checkedTerms(query, 'spatialIndex');
    checkOptions('spatialIndex', options, ['at', 'radius', 'cell']);
    const { at, radius, cell } = options as Record<string, unknown>;
    if (cell !== undefined && !(typeof cell === 'number' && cell > 0 && cell < Infinity))
      throw invalid('the option "cell" of spatialIndex', 'a finite number above 0', cell, 'Or leave it out.');
    const place = placeSources(at);
    this.dimensions = place.length;
    this.sources = radius === undefined ? place : [...place, radiusSource(radius)];
    this.terms = [...new Set([...terms, ...this.sources.map(({ definition }) => definition.token)])];
    this.required = this.terms.flatMap((term) => definitionOf(term) ?? []);
  }

  update(world: WorldState): void {
    world.running();
    const { query } = world.queries.view(this.terms, true);
    const known = this.#indexes.get(world);
    const index = known === undefined || known.isFreed ? this.#create(world) : known;
    if (index.update(query.index)) return;
    index.free();
    this.#indexes.delete(world);
    throw failure(
      'out of memory while updating a spatial index, which gives no answers in this world until an update ' +
        'succeeds. Destroy a world, dispose of a particle system or index fewer entities.',
      RangeError,
    );
  }

  /** The index in a world, for `caller` to ask. */
  in(world: WorldState, caller: string): EngineIndex {
    const index = this.#indexes.get(world);
    if (index === undefined) {
      const name = nameOf(this.facade);
      throw failure(
        `${caller} asks ${name === undefined ? '' : `${name}, `}a spatial index that has not been ` +
          `updated in world ${world.id}. Call the index's update(world) first, and again whenever entities have moved.`,
      );
    }
    // A reset has freed it. Every entity that it had is dead, so an empty one gives the right answers.
    return index.isFreed ? this.#create(world) : index;
  }

  /** For a compiled system's run. */
  addressIn(world: WorldState): number {
    return this.in(world, 'a system').searchable;
  }

  #create(world: WorldState): EngineIndex {
    const engine = world.running();
    const fields = this.sources.map(({ definition, column, scalar, offset, stride }): FieldWords => {
      return [world.storeOf(definition).index, column, scalar, offset, stride];
    });
    const required = this.required.map((definition) => world.storeOf(definition).index);
    const index = new EngineIndex(engine, this.dimensions, fields, required, untilReset.of(world));
    this.#indexes.set(world, index);
    return index;
  }
}
