import { Element, FieldKind, IS_RARE, KNOWN_ROW, type SearchGoal } from '../constants.js';
import { ExpressionBuilder, indexIn, malformed, typeOf } from './expression-builder.js';
import type { CommandName, CommandValue, Field, Op, Program, Searchable, Site, Value } from './program.js';
import { SUM_BLOCK_ROWS } from './reference.js';

/** A command, as a front end describes it. */
export interface Command<Component> {
  readonly kind: Exclude<CommandName, 'collect' | 'fault'>;
  /** The id of a living entity. Leave it out for a spawn, and for the entity's own. */
  readonly target?: Value;
  /** One for an add, a remove, a set or an increment, and any number for a spawn, each once. */
  readonly components?: readonly Component[];
  /** The fields that it names. The other fields of a new row get their defaults. */
  readonly values?: readonly CommandValue[];
  /** True for what the fields above cannot say, such as a pair or a prefab. The front end then applies it. */
  readonly isOpaque?: boolean;
}

/** A sum, a least or a greatest value over all entities. */
export interface Accumulator {
  /** Its place among the results of a run. */
  readonly index: number;
  readonly op: 'sum' | 'least' | 'greatest';
  readonly variable: Value;
}

const JOINS = { sum: ['add', 0], least: ['min', Infinity], greatest: ['max', -Infinity] } as const;

/**
 * Builds what one entity does, statement by statement. The engine runs it for four entities at a time, under masks.
 * A value may be used only inside the region that it was made in: a variable carries it out.
 */
export class ProgramBuilder<Component> extends ExpressionBuilder<Component> {
  /** The region around the whole body. To leave it is to return. */
  readonly body: Value = this.node('block', Element.bool);
  readonly #start: Value[] = [];
  readonly #open: Value[] = [this.body];
  readonly #queries: (readonly unknown[])[] = [];
  readonly #searches: Searchable[] = [];
  readonly #sites: Site[] = [];
  readonly #accumulators: Accumulator[] = [];
  readonly #stores = new Map<Field, readonly Value[]>();
  readonly #rareLoads = new Set<Value>();
  #draws: Value | undefined = undefined;
  #hasFaulted: Value | undefined = undefined;
  #reductionCount = 0;
  #flagCount = 0;

  /** Puts what `build` makes before the body, where all of the program can use it. */
  atStart<Result>(build: () => Result): Result {
    const { nodes } = this;
    this.nodes = this.#start;
    const result = build();
    this.nodes = nodes;
    return result;
  }

  /** Each assignment converts to `element`. In a loop, an integer element is faster than f64. */
  variable(element: Element, initial: Value): Value {
    return this.node('variable', element, this.convert(initial, element), element);
  }

  get(variable: Value): Value {
    return this.node('get', typeOf(variable.type), variable);
  }

  set(variable: Value, value: Value): void {
    this.node('set', variable.type, this.convert(value, variable.type), variable);
  }

  /** Opens a region that runs once. `continue` leaves a block around a loop's body. */
  beginBlock(): Value {
    return this.#begin('block');
  }

  /** Opens a region that repeats until it is left. */
  beginLoop(): Value {
    return this.#begin('loop');
  }

  /** Opens a region that runs for each match of a query without tracking terms, in ascending order. */
  beginEach(terms: readonly unknown[]): { region: Value; id: Value } {
    const region = this.#begin(
      'each',
      this.field(FieldKind.matches, Element.i32, indexIn(this.#queries, terms)),
    );
    return { region, id: this.node('item', Element.f64, region) };
  }

  /**
   * Opens a region that runs for each entity of an index within a sphere, which is the centre and then the radius.
   * For the nearest it may skip any other, and must end with `accept`; `nearest` then gives the answer.
   */
  beginSearch(index: Searchable, sphere: readonly Value[], goal: SearchGoal): { region: Value; id: Value } {
    const number = this.#searches.push(index) - 1;
    const field = this.field(FieldKind.search, Element.i32, number, number);
    const numbers = sphere.map((value) => this.convert(value, Element.f64));
    for (const value of numbers) this.node('argument', Element.f64, value);
    const region = this.#begin('search', field, sphere.length, goal);
    const id = this.node('item', Element.f64, region);
    // The `end` of the search closes this region too.
    this.node('if', Element.bool, this.node('isFound', Element.bool, region));
    return { region, id };
  }

  accept(search: Value, condition: Value): void {
    if (this.#open.at(-1) !== search) throw malformed('accept');
    this.node('accept', Element.bool, condition, search);
  }

  /**
   * Just after the end of a search: the nearest id that it accepted, or -1. There is none if the search has an
   * effect, which would show the entities that it tries.
   */
  nearest(search: Value): Value | undefined {
    const inside = new Set(this.nodes.slice(this.nodes.lastIndexOf(search)));
    const isPure = [...inside].every(({ op, operands: [a, b] }) => {
      if (op === 'command') return this.#sites[a as number].kind === 'fault';
      return op !== 'set' || b === this.#hasFaulted || inside.has(b as Value);
    });
    return isPure ? this.node('nearest', Element.f64, search) : undefined;
  }

  beginIf(condition: Value): void {
    if (condition.type !== Element.bool) throw malformed('if');
    this.#begin('if', condition);
  }

  beginElse(): void {
    if (this.#open.pop()?.op !== 'if') throw malformed('else');
    this.#begin('else');
  }

  /** Closes the innermost region. The last call closes `body`, after which come the stores. */
  end(): void {
    const region = this.#open.pop();
    if (region === undefined) throw malformed('end');
    if (region.op === 'search') this.node('end', Element.bool);
    this.node('end', Element.bool);
  }

  /** Goes on after the end of an enclosing block or loop. What follows in this region is never run. */
  exit(region: Value): void {
    if (!this.#open.includes(region)) throw malformed('exit');
    this.node('exit', Element.bool, region);
  }

  #begin(op: Op, ...operands: Value['operands']): Value {
    const region = this.node(op, Element.bool, ...operands);
    this.#open.push(region);
    return region;
  }

  /** The entity's next draw, an f32: `randomAt(seed, id, draw)`, with draws counted from 0. */
  random(seed: Value): Value {
    this.#draws ??= this.atStart(() => this.variable(Element.i32, this.constant(0)));
    const draw = this.get(this.#draws);
    this.set(this.#draws, this.apply('add', draw, this.constant(1)));
    return this.apply('random', this.convert(seed, Element.f64), draw);
  }

  /** Defers a command, and returns the number of its site. */
  command({ kind, target, components = [], values = [], isOpaque = false }: Command<Component>): number {
    const isOnSelf = target === undefined || target.op === 'row';
    return this.#log({
      kind,
      isOnSelf,
      list: 0,
      components: components.map((component) => indexIn(this.components, component)),
      values: isOnSelf ? values : [{ value: this.convert(target, Element.i32) }, ...values],
      isPlain: !isOpaque && values.every(({ column }) => column !== undefined),
    });
  }

  /** Appends a row to a list of the front end's numbering. All rows of a list have the same length. */
  collect(list: number, row: readonly Value[]): void {
    const values = row.map((value) => ({ value }));
    this.#log({ kind: 'collect', isOnSelf: true, list, components: [], values, isPlain: true });
  }

  /** Ends the entity's program, with none of its stores. The others go on, and the run applies no command. */
  fault(number: number): void {
    this.#log({ kind: 'fault', isOnSelf: true, list: number, components: [], values: [], isPlain: true });
    this.#hasFaulted ??= this.atStart(() => this.variable(Element.bool, this.constant(false)));
    this.set(this.#hasFaulted, this.constant(true));
    this.exit(this.body);
  }

  #log(site: Site): number {
    for (const { value } of site.values) this.node('argument', value.type, value);
    this.node('command', Element.bool, this.#sites.length, site.values.length);
    return this.#sites.push(site) - 1;
  }

  accumulator(op: Accumulator['op']): Accumulator {
    const variable = this.atStart(() => this.variable(Element.f64, this.constant(JOINS[op][1])));
    const accumulator = { index: this.#accumulators.length, op, variable };
    this.#accumulators.push(accumulator);
    return accumulator;
  }

  /** An entity's values are joined first, in f64. `sumInOrder` gives the order of the rest of a sum. */
  accumulate({ op, variable }: Accumulator, value: Value): void {
    this.set(variable, this.apply(JOINS[op][0], this.get(variable), this.convert(value, Element.f64)));
  }

  /** After the body: joins one f64 of each entity. The results follow those of the accumulators. */
  reduce(op: Accumulator['op'], value: Value): void {
    this.#reductionCount++;
    this.node(op, Element.f64, value);
  }

  /** After the body: notes where a condition holds, and returns the number of the flag. */
  flag(condition: Value): number {
    const flags = this.field(FieldKind.flags, Element.bool, this.#flagCount);
    this.node('store', Element.bool, condition, flags, 0);
    return this.#flagCount++;
  }

  /** After the body: converts and writes every element of the entity's own row, once for a column. */
  store(column: Field, values: readonly Value[]): void {
    if (this.#open.length > 0 || values.length !== column.width) throw malformed('store');
    const converted = values.map((value) => this.convert(value, column.element));
    const stored = this.#hasFaulted ? this.#unlessFaulted(this.#hasFaulted, column, converted) : converted;
    stored.forEach((value, i) => this.node('store', value.type, value, column, i));
    this.#stores.set(column, stored);
  }

  /** An entity that has met a fault keeps its row. Only then is the row read, so it needs no sorted copy. */
  #unlessFaulted(hasFaulted: Value, column: Field, values: readonly Value[]): Value[] {
    const variables = values.map((value) => this.variable(column.element, value));
    this.#begin('if', this.get(hasFaulted), IS_RARE);
    variables.forEach((variable, i) => {
      const old = this.load(column, i);
      this.#rareLoads.add(old);
      this.set(variable, old);
    });
    this.end();
    return variables.map((variable) => this.get(variable));
  }

  /** Call once, after the stores. */
  finish(): Program<Component> {
    if (this.#open.length > 0) throw malformed('program');
    const last = this.nodes;
    const reductions = (this.nodes = []);
    for (const { op, variable } of this.#accumulators) this.reduce(op, this.get(variable));
    const bodyEnd = last.findLastIndex(({ op }) => op === 'end') + 1;
    const nodes = [...this.#start, ...last.slice(0, bodyEnd), ...reductions, ...last.slice(bodyEnd)];
    const changeNodes = (this.nodes = []);
    const slots = new Set([...this.#stores.keys()].map(({ slot }) => slot));
    const written = [...slots].map((slot) => ({
      component: this.components[slot],
      flag: this.flag(this.#hasChanged(slot)),
    }));
    if (this.#searches.length > 0) for (const node of [...nodes, ...changeNodes]) this.#useSortedCopy(node);
    else for (const node of nodes) if (node.op === 'gather' || node.op === 'isRow') this.#readFromCopy(node);
    return {
      orderedBlockRows: this.#blockRows(nodes),
      components: this.components,
      queries: this.#queries,
      tables: this.tables,
      fields: this.fields,
      sites: this.#sites,
      nodes,
      searches: this.#searches,
      uniformCount: this.uniformCount + this.#searches.length,
      reductionCount: this.#reductionCount,
      written,
      changeNodes,
    };
  }

  /** A program that searches works on copies in the order of its first index. No column changes until its end. */
  #useSortedCopy(node: Value): void {
    const operands = node.operands as (Value | Field | number)[];
    const copyOf = (kind: FieldKind, { element, slot, position, width }: Field) =>
      this.field(kind, element, slot, position, width);
    if (node.op === 'load' && !this.#rareLoads.has(node))
      operands[0] = copyOf(FieldKind.ownRows, operands[0] as Field);
    if (node.op === 'store' && this.#stores.has(operands[1] as Field))
      operands[1] = copyOf(FieldKind.results, operands[1] as Field);
    if (node.op !== 'gather' || (operands[2] as number) < KNOWN_ROW) return;
    const [item, column] = operands as [Value, Field];
    const source = (item.operands[0] as Value).operands[0] as Field;
    if (source.kind === FieldKind.search && this.#searches[source.slot] === this.#searches[0])
      operands[1] = copyOf(FieldKind.neighbours, column);
  }

  /** Another entity may already have written its row. */
  #readFromCopy(node: Value): void {
    const field = node.operands[1] as Field;
    if (!this.#stores.has(field)) return;
    const { element, slot, position, width } = field;
    (node.operands as Field[])[1] = this.field(FieldKind.columnCopy, element, slot, position, width);
  }

  /** Loops make an entity cost more, so that fewer are worth a thread. */
  #blockRows(nodes: readonly Value[]): number {
    if (this.#accumulators.some(({ op }) => op === 'sum')) return SUM_BLOCK_ROWS;
    if (nodes.some(({ op }) => op === 'each')) return 64;
    if (nodes.some(({ op }) => op === 'loop')) return 256;
    return this.#sites.length > 0 ? 4096 : 0;
  }

  /** Whether a new value differs from the old, as `updateEach` judges it: NaN equals NaN. */
  #hasChanged(slot: number): Value {
    let hasChanged = this.constant(false);
    for (const [column, values] of this.#stores) {
      if (column.slot !== slot) continue;
      values.forEach((now, i) => {
        const old = this.load(column, i);
        let differs = this.apply(column.element === Element.bool ? 'xor' : 'notEqual', now, old);
        if (column.element < Element.bool) {
          const isEitherANumber = this.apply(
            'or',
            this.apply('equal', now, now),
            this.apply('equal', old, old),
          );
          differs = this.apply('and', differs, isEitherANumber);
        }
        hasChanged = this.apply('or', hasChanged, differs);
      });
    }
    return hasChanged;
  }
}
