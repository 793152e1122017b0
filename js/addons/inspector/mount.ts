import { h, render } from 'preact';
import { stateOf } from '../../core/extension.js';
import type { World } from '../../core/types/world.js';
import { checkOptions, invalid } from '../../core/util/checks.js';
import { failure } from '../../core/util/errors.js';
import { Session } from './session.js';
import { Panel } from './ui/panel.js';
import { STYLES } from './ui/styles.js';

/** What {@link mountInspector} takes. */
export interface InspectorOptions {
  /** An element for the panel to fill. By default, or with `document.body`, the panel floats over the page. */
  readonly parent?: Element | undefined;
}

/** Events that would otherwise reach a game's own listeners on the window. Releases pass, so no key sticks. */
const PRIVATE_EVENTS = ['keydown', 'keypress', 'pointerdown', 'mousedown', 'touchstart', 'click', 'wheel'];

/**
 * Puts a panel on the page that shows a world's entities, components and kernels, and edits values. Looking at a
 * world changes nothing in it.
 *
 * @returns A function that removes the panel.
 *
 * @example
 * const removeInspector = mountInspector(world);
 */
export function mountInspector(world: World, options: InspectorOptions = {}): () => void {
  const state = stateOf(world, 'mountInspector');
  checkOptions('mountInspector', options, ['parent']);
  const parent = checkParent(options.parent);
  const { body, defaultView } = parent.ownerDocument;
  const view = defaultView!;

  const host = parent.ownerDocument.createElement('parvi-inspector');
  const root = host.attachShadow({ mode: 'open' });
  // A constructed sheet needs no "style-src" in a content security policy.
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [sheet];
  for (const type of PRIVATE_EVENTS)
    host.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  host.toggleAttribute('floating', parent === body);
  parent.append(host);

  const session = new Session(state, view);
  render(h(Panel, { session, isFloating: parent === body }), root);
  return () => {
    render(null, root);
    session.stop();
    host.remove();
  };
}

function checkParent(given: unknown): Element {
  const parent = given === undefined ? (globalThis.document as Document | undefined)?.body : given;
  if (given === undefined && !parent) {
    throw failure(
      'mountInspector needs a page with a body, and there is none here. Call it in a browser, on the main thread, ' +
        'once the page has loaded. Elsewhere, inspect(entity) gives the same values as data.',
    );
  }
  // `instanceof` would refuse an element of another window.
  const element = parent as Element | null;
  if (element?.nodeType === 1 && element.ownerDocument.defaultView) return element;
  throw invalid(
    'option "parent" of mountInspector',
    'an element of a page',
    given,
    'Pass one, or leave it out.',
  );
}
