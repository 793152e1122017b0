/** In pixels. A virtual list works out what is in view from this. */
export const ROW_HEIGHT = 22;

const FRAME = `
:host { all: initial; display: block; height: 100%; }
:host([floating]) { display: contents; }
* { box-sizing: border-box; margin: 0; }
.list, .heading, .details, #suggestions { scrollbar-width: thin; scrollbar-color: #464d66 transparent; }
[hidden] { display: none !important; }

.panel, .launcher {
  --ground: #14161f; --raised: #1d202d; --line: #2d3144; --text: #e4e7f2; --quiet: #99a1bb;
  --accent: #ffb454; --link: #7cc0ff; --bad: #ff9088; --chosen: #2c3a5c;
  --mono: 11.5px/1.4 ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  color-scheme: dark; direction: ltr; background: var(--ground); color: var(--text);
  font: 12px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; border: 1px solid var(--line);
}
.panel { display: flex; flex-direction: column; contain: strict; container-type: size; }
.corner, .right, .bottom, .left { position: fixed; z-index: 2147483647; }
.panel.inline { height: 100%; min-height: 320px; }
.panel.corner {
  left: 12px; bottom: 12px; width: min(780px, 100% - 24px); height: min(440px, 100% - 24px);
  border-radius: 8px; box-shadow: 0 8px 32px #0008;
}
.panel.right { inset: 0 0 0 auto; width: min(440px, 100%); }
.panel.left { inset: 0 auto 0 0; width: min(440px, 100%); }
.panel.bottom { inset: auto 0 0; height: min(340px, 100%); }
button.launcher { left: 12px; bottom: 12px; padding: 5px 12px; border-radius: 14px; }
button.launcher.right { left: auto; right: 12px; }

.header { display: flex; align-items: center; gap: 0 2px; padding: 0 6px; background: var(--raised); }
.header, .toolbar, .heading { flex: none; border-bottom: 1px solid var(--line); }
[role=tablist] { display: flex; margin-right: auto; }
button[role=tab] { padding: 8px 10px; border: 0; border-radius: 0; background: none; color: var(--quiet); }
button[role=tab]:hover { color: var(--text); }
button[role=tab][aria-selected=true] { color: var(--text); box-shadow: 0 -2px var(--accent) inset; }
.totals { display: flex; gap: 14px; padding: 0 10px; color: var(--quiet); white-space: nowrap; }
button.icon { display: flex; padding: 4px; border: 0; background: none; color: var(--quiet); }
.icon svg { width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.3; }
.icon .filled { fill: currentColor; }

#tab-panel { flex: 1; min-height: 0; display: grid; grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr)); }
#tab-panel > .hint { grid-area: 1 / 1 / -1 / -1; place-self: center; }
.master { display: flex; flex-direction: column; border-right: 1px solid var(--line); }
.details { padding: 10px 10px 10px 16px; overflow: hidden auto; overscroll-behavior: contain; contain: strict; }
@container (width < 600px) {
  .header { flex-wrap: wrap; }
  .totals { order: 1; flex-basis: 100%; padding-block: 4px 6px; }
  #tab-panel { grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr); }
  .master { border-right: 0; border-bottom: 1px solid var(--line); }
}
`;

const CONTROLS = `
button, select, input { font: inherit; color: inherit; }
button, select { padding: 2px 8px; border: 1px solid var(--line); border-radius: 4px; background: var(--raised); }
button { cursor: pointer; }
button:hover, select:hover { border-color: var(--quiet); color: var(--text); }
input { accent-color: var(--accent); }
:focus-visible, .query:has(input:focus), .choices label:has(:focus-visible) {
  outline: 2px solid var(--link); outline-offset: -2px;
}
button.link { padding: 2px 0; border: 0; background: none; color: var(--link); font: var(--mono); white-space: nowrap; }
button.link:hover { text-decoration: underline; }
.link:focus-visible, [type=checkbox]:focus-visible { outline-offset: 1px; }
.links { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 10px; }
.hint { padding: 8px 0; color: var(--quiet); }
.twisty { flex: none; display: grid; place-content: center; width: 16px; align-self: stretch; }
[aria-expanded] > .twisty::before {
  content: ''; width: 6px; height: 8px; background: var(--quiet); clip-path: polygon(0 0, 100% 50%, 0 100%);
  forced-color-adjust: none;
}
[aria-expanded=true] > .twisty::before { rotate: 90deg; }

.toolbar { position: relative; display: flex; align-items: start; gap: 6px; padding: 6px; }
.toolbar select { max-width: 34%; height: 26px; padding: 0 2px; }
.query {
  flex: 1; min-width: 0; display: flex; flex-wrap: wrap; gap: 3px; padding: 2px;
  border: 1px solid var(--line); border-radius: 4px; background: #0d0f16;
}
.query input { flex: 1; width: 48px; height: 20px; padding: 0 4px; border: 0; background: none; outline: 0; }
.query input::placeholder { color: var(--quiet); }
.chip { display: flex; align-items: center; max-width: 100%; height: 20px; border-radius: 3px; background: var(--chosen); }
.chip.without { background: #572c31; }
.chip.any { background: #24483c; }
.chip .text { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; padding-left: 5px; }
.chip button { align-self: stretch; padding: 0 5px; border: 0; border-radius: 3px; background: none; }
.chip .mode { background: #fff2; }
.chip button:hover { background: #fff3; }
#suggestions {
  position: absolute; z-index: 2; top: calc(100% - 4px); left: 6px; right: 6px; max-height: 200px; overflow: auto;
  border: 1px solid var(--line); border-radius: 4px; background: var(--raised); box-shadow: 0 6px 16px #000a;
}
#suggestions .hint { padding: 6px 10px; }
`;

const LISTS = `
.list { flex: 1; overflow: hidden auto; overflow-anchor: none; overscroll-behavior: contain; contain: strict; }
.list { container-type: size; }
.list, .heading { scrollbar-gutter: stable; }
.list:focus-visible { outline-width: 1px; outline-offset: -1px; }
/* WebKit would take a height of 100% here for 0. */
.viewport { position: sticky; top: 0; height: 100cqh; overflow: hidden; contain: strict; }
.spacer { display: block; }
.row {
  display: flex; align-items: center; height: ${ROW_HEIGHT}px; padding: 0 10px; white-space: pre;
}
.list, .heading, #suggestions { cursor: default; user-select: none; }
.row:not(.heading):hover { background: #ffffff0d; }
.row.row[aria-selected=true] { background: var(--chosen); --quiet: #c3cae0; }
.list:focus-visible [aria-selected=true] { outline: 2px solid var(--link); outline-offset: -2px; }
.row.heading { height: 26px; overflow: hidden; color: var(--quiet); }
.row svg { flex: none; }
[role=treeitem] { padding-left: 4px; }
.entity { flex: 1; min-width: 0; display: flex; align-items: center; }
.ancestor .id { color: var(--quiet); }
.ancestor { font-style: italic; }
.id { flex: none; min-width: 44px; padding-right: 10px; font: var(--mono); }
.rest, .name { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; }
.rest, .kind { color: var(--quiet); }
.tag { color: var(--accent); }
.kind { flex: none; width: 64px; margin-left: 8px; }
.figure { flex: none; width: 66px; text-align: right; }
.badge { margin-left: 6px; padding: 0 6px; border-radius: 8px; background: #ffffff17; font-size: 11px; }
.badge.slow { background: #572c31; color: #ffc9c4; }
.sparkline { width: 54px; height: 14px; margin-left: 8px; fill: var(--accent); }
.status { flex: none; padding: 3px 10px; border-top: 1px solid var(--line); color: var(--quiet); }
@media (forced-colors: active) {
  [aria-selected=true], .choices label:has(:checked) { outline: 1px solid; outline-offset: -1px; }
}
`;

const DETAILS = `
h2, h3 { overflow-wrap: anywhere; }
h2 { margin-bottom: 8px; font-size: 14px; }
h3 { margin-bottom: 2px; font-size: 12px; color: var(--accent); }
small { margin-left: 4px; color: var(--quiet); font-size: 11px; font-weight: normal; }
.back { float: right; margin-left: 8px; }
.tags, .choices { display: flex; flex-wrap: wrap; gap: 4px; margin-bottom: 8px; padding: 0; list-style: none; }
.tags li, .choices label { padding: 1px 8px; border: 1px solid var(--line); border-radius: 10px; overflow-wrap: anywhere; }
.tags li { color: var(--accent); }
.choices label { position: relative; font: var(--mono); cursor: pointer; }
.choices label:has(:checked) { border-color: var(--link); background: var(--chosen); }
.choices input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: pointer; }
.section { padding: 6px 0; border-top: 1px solid var(--line); }

.value-row { display: grid; grid-template-columns: min(25%, 160px) minmax(0, 1fr); gap: 0 6px; padding: 1px 0; }
.label, .label button { display: flex; align-items: center; min-width: 0; height: 20px; color: var(--quiet); }
.label svg { flex: none; }
.label span:last-child { overflow: hidden; text-overflow: ellipsis; white-space: pre; }
.label button { margin-left: -12px; padding: 0; border: 0; background: none; }
.label .twisty { width: 12px; }
.cells { display: flex; align-items: center; gap: 2px 3px; min-height: 20px; font: var(--mono); }
.cells.matrix [type=text] { padding: 0 2px; font-size: 11px; }
.cells.matrix { display: grid; grid: repeat(4, auto) / auto-flow minmax(0, 1fr); }
.cells > span { padding: 0 5px; overflow-wrap: anywhere; white-space: pre-wrap; }
.cells > .link { margin: 0 5px; }
.cells [type=text] {
  flex: 1; width: 100%; min-width: 0; height: 20px; padding: 0 4px; border: 1px solid transparent;
  border-radius: 3px; background: var(--raised); text-overflow: ellipsis; contain: strict;
}
.cells [type=text]:hover { border-color: #464d66; }
.cells [type=checkbox] { margin-left: 4px; }
.string { color: #a8dba0; }
.note, .empty { color: var(--quiet); }
.cells .nan { color: var(--bad); font-weight: bold; }
.cells [type=text][aria-invalid=true] { border-color: var(--bad); outline-color: var(--bad); }
.refusal { grid-column: 2; padding: 2px 0; color: var(--bad); overflow-wrap: anywhere; }

.terms { margin: -4px 0 8px; color: var(--quiet); font: var(--mono); overflow-wrap: anywhere; }
.warning { margin: 8px 0; padding: 6px 10px; border-left: 2px solid var(--bad); background: #2a1b21; overflow-wrap: anywhere; }
.warning strong { color: var(--bad); }
.facts { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(max-content, 1fr); gap: 12px; margin: 10px 0; }
.facts dt { color: var(--quiet); font-size: 11px; }
.facts dd { font-size: 14px; }
.chart {
  position: relative; height: clamp(70px, 30cqh, 160px); border-bottom: 1px solid #464d66; contain: strict;
  background: linear-gradient(var(--line) 1px, transparent 1px) 0 0 / 100% 50%;
}
.chart svg { display: block; width: 100%; height: 100%; fill: var(--accent); }
.chart .top { position: absolute; top: 1px; left: 0; padding-right: 4px; background: var(--ground); color: var(--quiet); }
.histogram { cursor: pointer; }
.pointed { fill: #ffffff1f; }
.axis { display: flex; justify-content: space-between; gap: 8px; padding-top: 3px; color: var(--quiet); font-size: 11px; }
`;

export const STYLES = [FRAME, CONTROLS, LISTS, DETAILS].join('');
