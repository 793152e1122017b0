/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { keyOf } from '../read/entity.js';
import type { Session } from '../session.js';
import { ComponentsTab, type ComponentsView } from './components-tab.js';
import { EntitiesTab, type EntitiesView } from './entities-tab.js';
import { SessionContext, useLive, useSession } from './hooks.js';
import { KernelsTab } from './kernels-tab.js';
import { NavigationContext, type Navigation } from './links.js';
import { Totals } from './totals.js';

const TABS = ['Entities', 'Components', 'Kernels'] as const;
type Tab = (typeof TABS)[number];

/** Where a floating panel can stand, each with its icon's filled part. */
const DOCKS = { corner: 'M2 8h7v5H2z', right: 'M9 3h5v10H9z', bottom: 'M2 9h12v4H2z', left: 'M2 3h5v10H2z' };
type Dock = keyof typeof DOCKS;
const NEXT_DOCK: Record<Dock, Dock> = { corner: 'right', right: 'bottom', bottom: 'left', left: 'corner' };

function Tabs({ current, onChange }: { current: Tab; onChange: (tab: Tab) => void }): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    const at = TABS.indexOf(current);
    const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    onChange(TABS.at(index)!);
    [...(event.currentTarget as Element).querySelectorAll('button')].at(index)!.focus();
  }
  return (
    <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          id={`tab-${tab}`}
          role="tab"
          aria-selected={tab === current}
          aria-controls="tab-panel"
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onChange(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

function TabPanel({ tab, children }: { tab: Tab; children: VNode }): VNode {
  const { world } = useSession();
  const isRunning = useLive(() => world.engine !== undefined, 200);
  return (
    <div id="tab-panel" role="tabpanel" aria-labelledby={`tab-${tab}`}>
      {isRunning ? (
        children
      ) : (
        <p class="hint">This world is destroyed, or it is lazy and waits for world.init().</p>
      )}
    </div>
  );
}

/** The whole inspector. While it is closed it is one button, and its session is stopped. */
export function Panel({ session, isFloating }: { session: Session; isFloating: boolean }): VNode {
  const [isOpen, setOpen] = useState(true);
  const [dock, setDock] = useState<Dock>('corner');
  const [tab, setTab] = useState<Tab>('Entities');
  const [kernel, setKernel] = useState<number>();
  const [components, setComponents] = useState<ComponentsView>({});
  const [entities, setEntities] = useState<EntitiesView>(() => ({
    terms: [],
    relation: undefined,
    selected: undefined,
    trail: [],
    opened: new Map(),
    focus: { part: undefined },
  }));
  useLayoutEffect(() => (isOpen ? session.start() : session.stop()), [isOpen]);

  const navigation = useMemo((): Navigation => {
    const { world } = session;
    return {
      showEntity(id) {
        if (!world.isAlive(id)) return;
        const selected = keyOf(world, id);
        setTab('Entities');
        setEntities((view) => {
          const trail = view.selected === undefined ? [] : [...view.trail, view.selected];
          return { ...view, selected, trail, focus: { part: 'details' } };
        });
      },
      showMatches(terms) {
        setTab('Entities');
        setEntities((view) => ({ ...view, terms, relation: undefined, focus: { part: 'list' } }));
      },
    };
  }, []);

  // The button that opens the panel and the one that closes it hand the focus to each other.
  const toggle = useRef<HTMLButtonElement>(null);
  const wasOpen = useRef(isOpen);
  useLayoutEffect(() => {
    if (wasOpen.current !== isOpen) toggle.current!.focus();
    wasOpen.current = isOpen;
  }, [isOpen]);

  const place = isFloating ? dock : 'inline';
  if (!isOpen) {
    return (
      <button ref={toggle} class={`launcher ${place}`} onClick={() => setOpen(true)}>
        Open the inspector
      </button>
    );
  }
  return (
    <SessionContext.Provider value={session}>
      <NavigationContext.Provider value={navigation}>
        <section class={`panel ${place}`} aria-label="parvi inspector">
          <div class="header">
            <Tabs current={tab} onChange={setTab} />
            <Totals />
            {isFloating && (
              <IconButton label="Move the inspector" onClick={() => setDock(NEXT_DOCK[dock])}>
                <path d="M2 3h12v10H2z" />
                <path class="filled" d={DOCKS[NEXT_DOCK[dock]]} />
              </IconButton>
            )}
            <IconButton label="Close the inspector" button={toggle} onClick={() => setOpen(false)}>
              <path d="M4 4l8 8M12 4l-8 8" />
            </IconButton>
          </div>
          <TabPanel tab={tab}>
            {tab === 'Entities' ? (
              <EntitiesTab
                view={entities}
                onChange={(changes) => setEntities((view) => ({ ...view, ...changes }))}
              />
            ) : tab === 'Components' ? (
              <ComponentsTab view={components} onChange={setComponents} />
            ) : (
              <KernelsTab selected={kernel} onSelect={setKernel} />
            )}
          </TabPanel>
        </section>
      </NavigationContext.Provider>
    </SessionContext.Provider>
  );
}

interface IconButtonProps {
  readonly label: string;
  readonly button?: { current: HTMLButtonElement | null };
  readonly onClick: () => void;
  readonly children: VNode | VNode[];
}

function IconButton({ label, button, onClick, children }: IconButtonProps): VNode {
  return (
    <button ref={button} class="icon" aria-label={label} title={label} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        {children}
      </svg>
    </button>
  );
}
