import * as parvi from 'parvi';
import type { Entity } from 'parvi';
import { expect } from 'vitest';
import { kootaLibrary, print, RELATIONS, Side, TRAITS } from './side.js';

/** Plays one seeded program on both libraries, and compares all that it sees. */
export class Game {
  readonly koota = new Side(kootaLibrary);
  readonly parvi = new Side(parvi);
  readonly log: string[] = [];
  /** Entities that lost several targets in one cascade, whose order the libraries are free to choose. */
  readonly reordered = new Set<number>();
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x9e3779b1);
    this.log.push(`seed ${seed}`);
  }

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Up to `most` different items, in any order. */
  some<Item>(items: readonly Item[], most: number): Item[] {
    return [...new Set(Array.from({ length: 1 + this.below(most) }, () => this.pick(items)))];
  }

  /** Only living entities are used: koota lets a dead handle read and write the next entity with its id. */
  anyone(): number {
    return this.pick(this.parvi.living());
  }

  /** Runs a step on both sides. Its result, and the hooks that it fires, must be the same. */
  both<Result>(
    title: string,
    step: (side: Side) => Result,
    order: 'in order' | 'in any order' = 'in order',
  ): Result {
    this.log.push(title);
    const [expected, actual] = [this.koota, this.parvi].map((side) => {
      const result = step(side);
      const events = side.events.splice(0);
      return { result, events: order === 'in order' ? events : events.sort() };
    });
    if (JSON.stringify(actual) !== JSON.stringify(expected))
      expect(actual, this.log.join('\n')).toEqual(expected);
    return actual.result;
  }

  /** Compares all that can be read from each entity and from the world. */
  compareAll(): void {
    this.both('compare all', (side) => ({
      entities: side.living().map((label) => this.describe(side, side.entities[label], label)),
      listed: side.sorted(side.world.entities),
      own: TRAITS.map((name) => [
        side.world.has(side.traits[name]),
        print(side.world.get(side.traits[name])),
      ]),
      // By membership, since koota calls onQueryAdd again for entities that are in the query already.
      observed: side.observed.map((members) => side.sorted(members)),
    }));
    this.log.pop();
  }

  private describe(side: Side, entity: Entity, label: number): string {
    const traits = TRAITS.map(
      (name) => `${name} ${entity.has(side.traits[name])} ${print(entity.get(side.traits[name]))}`,
    );
    const relations = RELATIONS.map((name) => {
      const relation = side.relations[name];
      const targets = entity.targetsFor(relation);
      const pairs = targets.map((target) => side.label(target) + print(entity.get(relation(target))));
      if (this.reordered.has(label)) pairs.sort();
      return `${name} ${entity.has(relation('*'))} ${entity.targetFor(relation) === targets[0]} ${pairs.join()}`;
    });
    return [label, ...traits, ...relations, side.labels(entity.get(side.Rows) ?? []).join()].join('; ');
  }
}
