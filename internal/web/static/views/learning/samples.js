// The network's samples beside the table's rows, in the form that suits its columns.
import { html } from "../../core/html.js";
import { count, percent } from "../../core/numbers.js";
import { Heat } from "./heat.js";
import { rangeOf, Scatter } from "./scatter.js";

/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Column} Column */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {{scene: Scene, samples: Row[], weighted: boolean}} Props */

/** @param {Column} column */
const isNumeric = ({ type }) => type === "numeric" || type === "count";

/** @param {Column} [column] */
const hasShade = (column) => !!column && (isNumeric(column) || column.type === "binary");

/** @param {Props} props */
export function Samples(props) {
  const { columns, grid } = props.scene;
  if (props.samples.length === 0) return null;
  if (grid && 2 * grid.cells.filter((place) => hasShade(columns[place])).length > grid.cells.length) return html`<${Images} ...${props} />`;
  if (columns.length > 12 && columns.every(hasShade)) return html`<${Strips} ...${props} />`;
  const numeric = columns.flatMap((c, i) => (isNumeric(c) ? [i] : [])).sort((i, j) => Number(!columns[i].input) - Number(!columns[j].input));
  if (numeric.length >= 2 && numeric.some((i) => !columns[i].input)) return html`<${Scatter} ...${props} numeric=${numeric} />`;
  return html`<${Tally} ...${props} />`;
}

/** Returns how dark a row's cells are, from 0 to 1. Numbers share the table's range. @param {Scene} scene @param {number[]} places */
function shading({ columns, rows }, places) {
  const [low, high] = rangeOf(rows, places);
  return (/** @type {Row} */ row) => places.map((place) => {
    if (!hasShade(columns[place]) || row[place] === "") return null;
    return isNumeric(columns[place]) ? Math.max((Number(row[place]) - low) / (high - low || 1), 0) : Number(row[place] === columns[place].states?.[1]);
  });
}

/** @param {Props} props */
function Images({ scene, samples }) {
  const { cells, columns: width } = /** @type {import("./types.js").Grid} */ (scene.grid);
  const shades = shading(scene, cells);
  const others = scene.columns.flatMap((_, i) => (cells.includes(i) ? [] : [i]));
  const tiles = (/** @type {Row[]} */ rows, /** @type {string} */ tone, /** @type {string} */ what) => html`<ul class="tiles">
    ${rows.map((row, i) => html`<li>
      <${Heat} values=${shades(row)} columns=${width} tone=${tone} label="${what} ${i + 1}" square />
      ${others.length > 0 && html`<small>${others.map((place) => spelled(row[place])).join(" ")}</small>`}
    </li>`)}
  </ul>`;
  return html`<div class="scroll" tabindex="0" role="region" aria-label="Samples">
    ${tiles(samples, "network", "Sample")}<p class="quiet">From the table</p>${tiles(scene.rows.slice(0, 8), "quiet", "Row")}
  </div>`;
}

/** @param {Props} props */
function Strips({ scene, samples }) {
  const { columns, rows } = scene;
  const shades = shading(scene, [...columns.keys()]);
  return html`
    <div class="strip"><${Heat} values=${samples.flatMap(shades)} columns=${columns.length} tone="network" label="Samples, one to a line" /></div>
    <p class="quiet">From the table: a row to a line, ${columns[0].name} to ${columns.at(-1)?.name}</p>
    <div class="strip"><${Heat} values=${rows.flatMap(shades)} columns=${columns.length} tone="quiet" label="Rows, one to a line" /></div>`;
}

/** @param {string | number} cell */
const spelled = (cell) => (typeof cell === "number" && !Number.isInteger(cell) ? String(Number(cell.toPrecision(3))) : cell === "" ? "?" : String(cell));

/** @param {Row[]} rows */
function tally(rows) {
  /** @type {Map<string, {row: Row, n: number}>} */
  const all = new Map();
  for (const row of rows) all.set(JSON.stringify(row), { row, n: (all.get(JSON.stringify(row))?.n ?? 0) + 1 });
  return all;
}

/** @param {Props} props */
function Tally({ scene: { columns, rows, whole }, samples, weighted }) {
  const [drawn, known] = [tally(samples), tally(rows)];
  // Only a whole table of categories can say that a sample is not in it.
  const comparable = whole && !columns.some(isNumeric) && !rows.some((row) => row.includes(""));
  const text = (/** @type {Row} */ row) => {
    const side = (/** @type {boolean} */ input) => row.filter((_, i) => !!columns[i].input === input).map(spelled);
    return [side(true), side(false)].map((cells) => cells.join(cells.every((cell) => /^\p{L}$/u.test(cell)) ? "" : " ")).filter(Boolean).join(" → ");
  };
  if (!comparable || known.size > 12 || weighted) {
    const isKnown = (/** @type {Row} */ row) => comparable && known.has(JSON.stringify(row));
    return html`
      ${comparable && html`<p class="quiet">${samples.filter(isKnown).length} of ${count(samples.length, "sample")} are in the table, and ticked.</p>`}
      <ul class="scroll chips" tabindex="0" aria-label="Samples">
        ${samples.slice(0, 60).map((row) => html`<li class=${isKnown(row) ? "known" : ""}>${text(row)}${isKnown(row) && " ✓"}</li>`)}
      </ul>`;
  }
  const lines = [...known].map(([key, { row, n }]) => ({ name: text(row), ours: drawn.get(key)?.n ?? 0, theirs: n / rows.length }));
  lines.push({ name: "anything else", ours: lines.reduce((n, line) => n - line.ours, samples.length), theirs: 0 });
  const top = Math.max(...lines.flatMap((line) => [1.5 * line.theirs, line.ours / samples.length]));
  return html`<div class="scroll" tabindex="0" role="region" aria-label="Samples"><table class="tally">
    <thead><tr><th colspan="2">Of ${count(samples.length, "sample")}</th><th class="number">network</th><th class="number">table</th></tr></thead>
    <tbody>${lines.map(({ name, ours, theirs }) => html`<tr>
      <th scope="row">${name}</th>
      <td class="bar"><div><i style=${{ width: `${(100 * ours) / samples.length / top}%` }} /><b style=${{ left: `${(100 * theirs) / top}%` }} /></div></td>
      <td class="number">${percent(ours / samples.length, 0)}</td><td class="number">${percent(theirs, 0)}</td>
    </tr>`)}</tbody>
  </table></div>`;
}
