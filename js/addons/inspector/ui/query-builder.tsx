/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { WorldState } from '../../../core/extension.js';
import { storesOf } from '../read/components.js';
import type { Mode, Term } from '../read/filter.js';
import { useLive, useSession } from './hooks.js';
import { useNavigation } from './links.js';

const NEXT_MODE: Record<Mode, Mode> = { with: 'without', without: 'any', any: 'with' };
const MODE_WORDS: Record<Mode, string> = { with: 'has', without: 'not', any: 'or' };

function describeTerm(term: Term): string {
  if (!('field' in term))
    return term.target === undefined ? term.definition.label : `${term.definition.label}(#${term.target})`;
  const { field, wanted } = term;
  const name = `${field.definition.label}.${field.name}`;
  return wanted === 'NaN' ? `${name} is NaN` : `${wanted[0]} ≤ ${name} < ${wanted[1]}`;
}

interface Props {
  readonly terms: readonly Term[];
  readonly onChange: (terms: readonly Term[]) => void;
}

/** The terms of the filter as chips, and a box that suggests components to add. */
export function QueryBuilder({ terms, onChange }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  const remove = (index: number): void => {
    onChange(terms.toSpliced(index, 1));
    input.current!.focus();
  };
  return (
    <div class="query" role="group" aria-label="Query">
      {terms.map((term, i) => {
        const [text, word] = [describeTerm(term), MODE_WORDS[term.mode]];
        return (
          <span class={`chip ${term.mode}`}>
            {!('field' in term) && (
              <button
                class="mode"
                title="Switch between has, not and or"
                aria-label={`${word} ${text}, switch to ${MODE_WORDS[NEXT_MODE[term.mode]]}`}
                onClick={() => onChange(terms.with(i, { ...term, mode: NEXT_MODE[term.mode] }))}
              >
                {word}
              </button>
            )}
            <span class="text">{text}</span>
            <button class="remove" aria-label={`Remove ${text}`} onClick={() => remove(i)}>
              ×
            </button>
          </span>
        );
      })}
      <TermInput key="input" input={input} terms={terms} onChange={onChange} />
    </div>
  );
}

const MAX_SUGGESTIONS = 50;

/** What stands in place of the suggestions when there are none. */
function hintFor(world: WorldState, id: number | undefined): string {
  if (id === undefined) return 'This world has used no such component.';
  return world.isAlive(id) ? `Press Enter to go to entity #${id}.` : `There is no entity #${id}.`;
}

/** Takes `Name`, `!Name` for an entity that lacks it, and `Relation #12` for one target. `#12` alone goes to that entity. */
function TermInput({
  input,
  terms,
  onChange,
}: Props & { input: { current: HTMLInputElement | null } }): VNode {
  const { world } = useSession();
  const [text, setText] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [wanted, setActive] = useState(0);

  const navigation = useNavigation();
  const soughtId = /^\s*#\d{1,9}\s*$/.test(text) ? Number(text.replace('#', '')) : undefined;

  const suggestions = useLive((): Term[] => {
    if (!isOpen || soughtId !== undefined) return [];
    const [, not, part, id] = /^\s*(!?)\s*(.*?)[\s(]*(?:#(\d{1,9})\)?)?\s*$/.exec(text.toLowerCase())!;
    const target = id === undefined ? undefined : Number(id);
    const rankOf = (label: string): number => (label === part ? 0 : label.startsWith(part) ? 1 : 2);
    return storesOf(world)
      .filter(({ isRelation }) => isRelation || target === undefined)
      .map(({ definition }) => ({ definition, label: definition.label.toLowerCase() }))
      .filter(({ label }) => label.includes(part))
      .sort((a, b) => rankOf(a.label) - rankOf(b.label) || (a.label < b.label ? -1 : 1))
      .slice(0, MAX_SUGGESTIONS)
      .map(({ definition }) => ({ mode: not ? 'without' : 'with', definition, target }));
  }, 1000);
  const active = Math.min(wanted, suggestions.length - 1);

  function show(next: string, opens: boolean): void {
    setText(next);
    setOpen(opens);
    setActive(0);
  }
  function add(term: Term): void {
    onChange([...terms, term]);
    show('', false);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step !== undefined && !isOpen) setOpen(true);
    else if (step !== undefined) {
      const next = (active + step + suggestions.length) % Math.max(1, suggestions.length);
      setActive(next);
      input.current!.nextElementSibling!.children[next]?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter' && soughtId !== undefined && world.isAlive(soughtId)) {
      show('', false);
      navigation.showEntity(soughtId);
    } else if (event.key === 'Enter' && active >= 0) add(suggestions[active]);
    else if (event.key === 'Escape') show('', false);
    else if (event.key === 'Backspace' && text === '' && terms.length > 0) onChange(terms.slice(0, -1));
    else return;
    event.preventDefault();
  }

  return (
    <>
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Add a component to the query"
        aria-autocomplete="list"
        aria-controls="suggestions"
        aria-expanded={isOpen}
        aria-activedescendant={active >= 0 ? `suggestion-${active}` : undefined}
        placeholder={terms.length === 0 ? 'Filter by component' : 'and…'}
        title="Type Name, !Name for an entity that lacks it, Relation #id, or #id to go to an entity"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => show(event.currentTarget.value, true)}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <div
        id="suggestions"
        role="listbox"
        aria-label="Components"
        tabIndex={-1}
        hidden={!isOpen}
        // The input keeps the focus, or the list would close before the click.
        onMouseDown={(event) => event.preventDefault()}
      >
        {suggestions.map((term, i) => (
          <div
            id={`suggestion-${i}`}
            class="row"
            role="option"
            aria-selected={i === active}
            onClick={() => add(term)}
          >
            {`${term.mode === 'without' ? 'not ' : ''}${describeTerm(term)}`}
          </div>
        ))}
        {suggestions.length === 0 && <p class="hint">{hintFor(world, soughtId)}</p>}
      </div>
    </>
  );
}
