/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import type { Cell } from '../read/cells.js';
import { PAGE, type ValueRow } from '../read/value-rows.js';
import { formatCount, formatNumber } from './format.js';
import { useStable } from './hooks.js';
import { EntityLink } from './links.js';

const INDENT = 12;

/** What a row can ask of its entity. The object stays the same for as long as the entity is shown. */
export interface RowActions {
  /** Returns why the text was refused, if it was. */
  edit(rowKey: string, lane: number, text: string): string | undefined;
  showEntries(rowKey: string, count: number): void;
}

interface CellProps {
  readonly cell: Cell;
  readonly name: string;
  /** The id of the message that refuses this cell's text, if there is one. */
  readonly errorId: string | undefined;
  /** Returns whether the text was stored. With no text, it withdraws the one that was refused. */
  readonly onCommit: (text?: string) => boolean;
}

function shortText({ type, text }: Cell): string {
  return type === 'number' && /[.e]/.test(text) ? formatNumber(Number(text)) : text;
}

/** Follows its value until it has the focus. Then it holds every digit, and holds still for the user to type. */
function TextField({ cell, name, errorId, onCommit }: CellProps): VNode {
  const [draft, setDraft] = useState<{ text: string; isEdited: boolean }>();
  const commit = (): void => {
    if (!draft?.isEdited || onCommit(draft.text)) setDraft(undefined);
  };
  function onFocus({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    if (draft !== undefined) return;
    setDraft({ text: cell.text, isEdited: false });
    if (input.value === cell.text) return;
    input.value = cell.text;
    input.select();
  }
  function onInput({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    setDraft({ text: currentTarget.value, isEdited: true });
    if (errorId !== undefined) onCommit();
  }
  function onKeyDown({ key, isComposing }: KeyboardEvent): void {
    if (key === 'Enter' && !isComposing) commit();
    if (key !== 'Escape') return;
    setDraft(undefined);
    onCommit();
  }
  return (
    <input
      type="text"
      class={cell.type === 'number' && cell.text === 'NaN' ? 'number nan' : cell.type}
      aria-label={name}
      aria-invalid={errorId !== undefined}
      aria-describedby={errorId}
      autocomplete="off"
      spellcheck={false}
      value={draft?.text ?? shortText(cell)}
      onFocus={onFocus}
      onInput={onInput}
      onKeyDown={onKeyDown}
      // A refused text stays beside its message, until it is edited or tried again by Enter.
      onBlur={() => errorId === undefined && commit()}
    />
  );
}

function CellView(props: CellProps): VNode {
  const { cell, name, onCommit } = props;
  if (cell.write === undefined)
    return cell.link === undefined ? (
      <span class={cell.type}>{shortText(cell)}</span>
    ) : (
      <EntityLink id={cell.link} />
    );
  if (cell.type === 'boolean') {
    const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      onCommit(String(currentTarget.checked));
    return <input type="checkbox" aria-label={name} checked={cell.text === 'true'} onChange={onChange} />;
  }
  return (
    <>
      <TextField {...props} />
      {cell.link !== undefined && <EntityLink id={cell.link} isBrief />}
    </>
  );
}

/** One line of values, with the reason under it if an edit was refused. It is drawn again only when it changes. */
export function ValueRowView({ row: latest, actions }: { row: ValueRow; actions: RowActions }): VNode {
  const row = useStable(latest);
  const [refusals, setRefusals] = useState<Partial<Record<number, string>>>({});
  const errorId = useId();
  return useMemo(() => {
    const { key, label, name, depth, cells, shown, more } = row;
    const commit = (lane: number, text?: string): boolean => {
      const message = text === undefined ? undefined : actions.edit(key, lane, text);
      setRefusals((earlier) => ({ ...earlier, [lane]: message }));
      return message === undefined;
    };
    return (
      <div class="value-row">
        <span class="label" title={label}>
          <svg width={depth * INDENT} height={1} aria-hidden="true" />
          {shown === undefined ? (
            <span>{label}</span>
          ) : (
            <button aria-expanded={shown > 0} onClick={() => actions.showEntries(key, shown > 0 ? 0 : PAGE)}>
              <span class="twisty" aria-hidden="true" />
              <span>{label}</span>
            </button>
          )}
        </span>
        <span class={cells.length > 4 ? 'cells matrix' : 'cells'}>
          {cells.map((cell, lane) => (
            <CellView
              cell={cell}
              name={cells.length > 1 ? `${name} ${lane}` : name}
              errorId={refusals[lane] && `${errorId}-${lane}`}
              onCommit={(text) => commit(lane, text)}
            />
          ))}
          {more && (
            <button class="link" onClick={() => actions.showEntries(more.key, more.shown + PAGE)}>
              Show more ({formatCount(more.hidden)} left)
            </button>
          )}
        </span>
        {cells.map(
          (_, lane) =>
            refusals[lane] && (
              <p id={`${errorId}-${lane}`} class="refusal" role="alert">
                {refusals[lane]}
              </p>
            ),
        )}
      </div>
    );
  }, [row, refusals, actions]);
}
