/** @jsxImportSource preact */
import type { VNode } from 'preact';
import type { Definition } from '../../../core/extension.js';
import { existingStore, kindOf, measureComponents } from '../read/components.js';
import { numericFieldsOf } from '../read/numeric-fields.js';
import { FieldView } from './field-view.js';
import { countOf, formatBytes, formatCount } from './format.js';
import { useLive, useScan, useSession } from './hooks.js';
import { useNavigation } from './links.js';
import { VirtualList, type ListRow, type ListSource } from './virtual-list.js';

/** What the tab shows. The panel keeps it, so that it outlasts a visit to another tab. */
export interface ComponentsView {
  readonly selected?: Definition;
  readonly fieldName?: string;
}

interface Props {
  readonly view: ComponentsView;
  readonly onChange: (view: ComponentsView) => void;
}

interface ComponentRow extends ListRow {
  readonly definition: Definition;
  readonly label: string;
  readonly count: string;
  readonly memory: string;
}

function drawComponent({ definition, label, count, memory }: ComponentRow): VNode {
  return (
    <>
      <span class="name">{label}</span>
      <span class="kind">{kindOf(definition)}</span>
      <span class="figure">{count}</span>
      <span class="figure">{memory}</span>
    </>
  );
}

function ComponentDetails({ view, onChange, definition }: Props & { definition: Definition }): VNode {
  const { world } = useSession();
  const navigation = useNavigation();
  const fields = useLive(() => {
    const store = existingStore(world, definition);
    return store === undefined ? [] : numericFieldsOf(store);
  }, 1000);
  const field = fields.find(({ name }) => name === view.fieldName) ?? fields.at(0);
  const isInJavaScript = definition.kind === 'custom' || /^(soa|aos)$/.test(definition.storage.kind);
  return (
    <>
      <button class="back" onClick={() => navigation.showMatches([{ mode: 'with', definition }])}>
        List entities
      </button>
      <h2>
        {definition.label} <small>{kindOf(definition)}</small>
      </h2>
      {field === undefined ? (
        <p class="hint">
          It has no numbers to chart. Those in a Map, or in a store for each target, are not charted.
        </p>
      ) : (
        <>
          <div class="choices" role="radiogroup" aria-label="Field">
            {fields.map(({ name }) => (
              <label key={name}>
                <input
                  type="radio"
                  name="field"
                  checked={name === field.name}
                  onChange={() => onChange({ ...view, fieldName: name })}
                />
                {name}
              </label>
            ))}
          </div>
          <FieldView key={field.name} field={field} />
        </>
      )}
      {isInJavaScript && (
        <p class="hint">Its values are in JavaScript, so its memory figure leaves them out.</p>
      )}
    </>
  );
}

export function ComponentsTab({ view, onChange }: Props): VNode {
  const { world } = useSession();
  const { selected } = view;
  const scan = useScan(() => measureComponents(world), []);

  function read(): ListSource<ComponentRow> | undefined {
    if (scan.latest === undefined) return undefined;
    const sizes = [...scan.latest];
    const total = sizes.reduce((sum, [, { bytes }]) => sum + bytes, 0);
    return {
      count: sizes.length,
      selected: sizes.findIndex(([store]) => store.definition.index === selected?.index),
      status: `${countOf(sizes.length, 'component')}, ${formatBytes(total)} in the engine`,
      at(index) {
        const [{ definition }, { count, bytes }] = sizes[index];
        const { index: key, label } = definition;
        return { key, definition, label, count: formatCount(count), memory: formatBytes(bytes) };
      },
    };
  }

  return (
    <>
      <div class="master">
        <div class="row heading" aria-hidden="true">
          <span class="name">Component</span>
          <span class="kind">Kind</span>
          <span class="figure">Entities</span>
          <span class="figure">Memory</span>
        </div>
        <VirtualList
          label="Components, with their kind, entities and memory"
          role="listbox"
          read={read}
          draw={drawComponent}
          onSelect={({ definition }) => onChange({ ...view, selected: definition })}
          revealOn={selected}
        />
      </div>
      <div class="details" role="group" aria-label="Selected component">
        {selected === undefined ? (
          <p class="hint">Select a component to see the range and the histogram of each numeric field.</p>
        ) : (
          <ComponentDetails key={selected.index} view={view} onChange={onChange} definition={selected} />
        )}
      </div>
    </>
  );
}
