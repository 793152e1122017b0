/** @jsxImportSource preact */
import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { nameOfEntity } from '../read/entity.js';
import type { Term } from '../read/filter.js';
import { formatCount } from './format.js';
import { useSession } from './hooks.js';

/** The ways to the tab of entities, from anywhere in the panel. */
export interface Navigation {
  showEntity(id: number): void;
  showMatches(terms: readonly Term[]): void;
}

export const NavigationContext = /* @__PURE__ */ createContext<Navigation | undefined>(undefined);

export function useNavigation(): Navigation {
  return useContext(NavigationContext)!;
}

/** With `isBrief`, it is an arrow, for beside a field that shows the id already. */
export function EntityLink({ id, isBrief }: { id: number; isBrief?: boolean }): VNode {
  const navigation = useNavigation();
  const name = nameOfEntity(useSession().world, id);
  return (
    <button class="link" aria-label={`Go to entity ${id}`} onClick={() => navigation.showEntity(id)}>
      {isBrief ? `${name ?? 'go'} →` : `#${id} ${name ?? ''}`.trim()}
    </button>
  );
}

/** Links to the first few of `count` entities, and to the list of all that match `term`. */
export function EntityLinks({
  ids,
  count,
  term,
}: {
  ids: readonly number[];
  count: number;
  term: Term;
}): VNode {
  const navigation = useNavigation();
  return (
    <p class="links">
      {ids.map((id) => (
        <EntityLink key={id} id={id} />
      ))}
      <button key="all" onClick={() => navigation.showMatches([term])}>
        {count > ids.length ? `List all ${formatCount(count)}` : 'List'}
      </button>
    </p>
  );
}
