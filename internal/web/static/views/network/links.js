// The weights of the drawing. They do not change as the network runs.
import { html } from "../../core/html.js";
import { cubeBow } from "./cube.js";
import { radius } from "./geometry.js";
import { describe, severed } from "./wiring.js";

/** @typedef {import("./wiring.js").Net} Net */
/** @typedef {import("./wiring.js").Weight} Weight */
/** @typedef {import("./geometry.js").Point} Point */

/** Past this many lines, pools are joined by one each, and only the selected unit's weights are drawn. */
const mostLines = 400;

/** @param {Net} net */
export const isBundled = ({ weights }) => weights.reduce((lines, { units }) => lines + (units.length > 2 ? units.length : 1), 0) > mostLines;

/** @param {number} value */
const signOf = (value) => (value === -Infinity ? "forbid" : value < 0 ? "inhibit" : "excite");

/** The point at some distance below the middle of a line. @param {Point} a @param {Point} b @param {number} by */
function beside(a, b, by) {
  const part = (b.x < a.x ? -by : by) / (Math.hypot(b.x - a.x, b.y - a.y) || 1);
  return { x: (a.x + b.x) / 2 - part * (b.y - a.y), y: (a.y + b.y) / 2 + part * (b.x - a.x) };
}

/** Only a forbidden combination can name the off state of a unit. @param {Net} net @param {import("./wiring.js").Unit} unit */
const isOff = ({ pools }, { pool, state }) => !pools[pool].units.includes(state);

/** Marks the end of a weight that counts while its unit is off. @param {Point} end @param {Point} towards */
function Bubble(end, towards) {
  const part = (radius + 12) / (Math.hypot(towards.x - end.x, towards.y - end.y) || 1);
  return html`<circle class="bubble" cx=${end.x + part * (towards.x - end.x)} cy=${end.y + part * (towards.y - end.y)} r="4.5" />`;
}

/** @param {Point} at */
const Snip = ({ x, y }) => html`<path class="snip" d="M${x - 6} ${y - 6}l12 12m0 -12l-12 12" />`;

/**
 * @param {{net: Net, plan: import("./geometry.js").Plan, cuts: import("./wiring.js").Cut[], selected: import("./wiring.js").Unit | null,
 *   onCut: (a: number, b: number) => void}} props
 */
export function Links({ net, plan, cuts, selected, onCut }) {
  const bundled = isBundled(net);
  const own = (/** @type {Weight} */ { units }) =>
    units.some(({ pool, state }) => pool === selected?.pool && (state === selected.state || net.pools[pool].units.length === 1));
  const drawn = bundled ? net.weights.filter(own).slice(0, mostLines) : net.weights;
  const largest = drawn.reduce((most, { value }) => (value === -Infinity ? most : Math.max(most, Math.abs(value))), 3);
  /** How many weights have been drawn among the same points, which later ones must stand aside from. @type {Map<string, number>} */
  const crowds = new Map();

  const line = (/** @type {Point} */ a, /** @type {Point} */ b, /** @type {number[]} */ pools, /** @type {string} */ title, bow = 0, width = 1.5) => {
    const [cut, bend] = [severed(net, cuts, pools), beside(a, b, bow)];
    const d = `M${a.x} ${a.y}Q${bend.x} ${bend.y} ${b.x} ${b.y}`;
    return html`<g class="cuttable ${cut ? "cut" : ""}" data-pools=${pools.join(" ")} onClick=${() => onCut(pools[0], pools[1])}>
      <title>${title}. Click to ${cut ? "mend" : "cut"}.</title>
      <path class="reach" d=${d} /><path class="wire" d=${d} stroke-width=${width} />${cut && Snip(beside(a, b, bow / 2))}
    </g>`;
  };

  const weight = (/** @type {Weight} */ w) => {
    const [ends, pools] = [w.units.map(plan.at), w.units.map(({ pool }) => pool)];
    const width = w.value === -Infinity ? 3.5 : 0.8 + (5 * Math.abs(w.value)) / largest;
    const middle = { x: ends.reduce((sum, { x }) => sum + x, 0) / ends.length, y: ends.reduce((sum, { y }) => sum + y, 0) / ends.length };
    const key = `${pools}/${Math.round(middle.x)}/${Math.round(middle.y)}`;
    const crowd = crowds.get(key) ?? 0;
    crowds.set(key, crowd + 1);
    const aside = Math.ceil(crowd / 2) * (crowd % 2 ? 1 : -1);
    const kind = `weight ${signOf(w.value)} ${selected && !own(w) ? "other" : ""}`;
    const cut = severed(net, cuts, pools);
    const bubbles = (/** @type {Point} */ towards) => !cut && w.units.map((unit, i) => isOff(net, unit) && Bubble(ends[i], towards));
    if (ends.length === 2) {
      const bow = (plan.cube ? cubeBow(ends[0], ends[1]) : 0) + 24 * aside;
      return html`<g class=${kind}>${line(ends[0], ends[1], pools, describe(net, w), bow, width)}${bubbles(beside(ends[0], ends[1], bow))}</g>`;
    }
    const [x, y] = [middle.x + 16 * aside, middle.y];
    return html`<g class="${kind} ${cut ? "cut" : ""}">
      <title>${describe(net, w)}</title>
      <path class="wire" d=${ends.map((end) => `M${x} ${y}L${end.x} ${end.y}`).join("")} stroke-width=${0.7 * width} />
      ${cut ? Snip({ x, y }) : html`<path class="junction" d="M${x - 7} ${y}l7 -7l7 7l-7 7z" />`}${bubbles({ x, y })}
    </g>`;
  };

  const bundle = (/** @type {[number, number]} */ [a, b]) =>
    net.pools[a].neighbours.has(b) && line(plan.edge(a, b), plan.edge(b, a), [a, b], `The weights between ${net.pools[a].name} and ${net.pools[b].name}`);
  return html`${bundled && html`<g class="bundles">${net.links.map(bundle)}</g>`}<g>${drawn.map(weight)}</g>`;
}

/** @param {{net: Net}} props */
export function Legend({ net }) {
  const sample = (/** @type {string} */ kind, /** @type {string} */ words, junction = false) => html`<li>
    <svg viewBox="0 0 30 14" aria-hidden="true"><g class=${kind}>
      <path class="wire" d="M2 7H28" stroke-width=${junction ? 1.5 : 3} />${junction && html`<path class="junction" d="M9 7l6 -6l6 6l-6 6z" />`}
    </g></svg>${words}</li>`;
  const unit = (/** @type {string} */ kind, /** @type {string} */ words) => html`<li>
    <svg viewBox="0 0 30 14" aria-hidden="true"><g class="sample ${kind}">
      ${kind === "clamped" && html`<rect class="clamp" x="8" width="14" height="14" />`}<circle cx="15" cy="7" r=${kind === "on" ? 6 : 4} />
    </g></svg>${words}</li>`;
  return html`<ul class="key" aria-label="Key">
    ${unit("on", "on")}${unit("clamped", "clamped")}${sample("excite", "excites")}${sample("inhibit", "inhibits")}
    ${net.weights.some(({ value }) => value === -Infinity) && sample("forbid", "forbids (−∞)")}
    ${net.weights.some(({ units }) => units.some((unit) => isOff(net, unit))) && html`<li>
      <svg viewBox="0 0 30 14" aria-hidden="true"><circle class="bubble" cx="22" cy="7" r="4.5" /></svg>while this unit is off</li>`}
    ${net.weights.some(({ units }) => units.length > 2) && sample("excite", "conjunctive", true)}
    ${isBundled(net) && sample("bundles", "weights: select a unit to see them")}
  </ul>`;
}
