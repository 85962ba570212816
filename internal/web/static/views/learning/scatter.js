// Samples of two numeric columns, over the table's own rows.
import { useState } from "preact/hooks";
import { html } from "../../core/html.js";

/** @typedef {import("./types.js").Row} Row */

const [width, height, left, bottom] = [400, 200, 46, 20];

/** @param {number} x */
const tick = (x) => String(x).replace("-", "−");

/** The least and greatest number in some columns. @param {Row[]} rows @param {number[]} places */
export function rangeOf(rows, places) {
  const numbers = rows.flatMap((row) => places.map((place) => row[place])).filter((x) => typeof x === "number");
  return numbers.length ? [Math.min(...numbers), Math.max(...numbers)] : [0, 1];
}

/** Goes by the table, so that the axes hold still. @param {Row[]} rows @param {number} place @param {number} from @param {number} to */
function axis(rows, place, from, to) {
  const [least, most] = rangeOf(rows, [place]);
  const spare = 0.12 * (most - least) || 1;
  const [low, high] = [least - spare, most + spare];
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * ([1, 2, 5].find((k) => (high - low) / (k * power) <= 6) ?? 10);
  const ticks = Array.from({ length: 7 }, (_, i) => Number(((Math.ceil(low / step) + i) * step).toPrecision(12))).filter((x) => x <= high);
  const holds = (/** @type {Row} */ row) => typeof row[place] === "number" && row[place] >= low && row[place] <= high;
  return { ticks, holds, at: (/** @type {string | number} */ x) => from + ((to - from) * (Number(x) - low)) / (high - low) };
}

/** @param {{scene: import("./types.js").Scene, samples: Row[], numeric: number[]}} props `numeric` has the places of such columns, outputs last. */
export function Scatter({ scene: { columns, rows }, samples, numeric }) {
  const [picked, pick] = useState(numeric.slice(-2));
  const [i, j] = picked.every((place) => numeric.includes(place)) ? picked : numeric.slice(-2);
  const [x, y] = [axis(rows, i, left, width - 8), axis(rows, j, height - bottom, 2)];
  const within = (/** @type {Row[]} */ all) => all.filter((row) => x.holds(row) && y.holds(row));
  const inside = within(samples);
  const dot = (/** @type {Row} */ row) => html`<circle cx=${x.at(row[i])} cy=${y.at(row[j])} r="2.2" />`;
  const chooser = (/** @type {string} */ name, /** @type {number} */ place, /** @type {(place: number) => number[]} */ pair) =>
    html`<select aria-label=${name} value=${place} onChange=${(/** @type {{target: HTMLSelectElement}} */ e) => pick(pair(Number(e.target.value)))}>
      ${numeric.map((each) => html`<option value=${each}>${columns[each].name}</option>`)}
    </select>`;
  return html`
    <p class="axes">
      ${chooser("Vertical axis", j, (place) => [i, place])} against ${chooser("Horizontal axis", i, (place) => [place, j])}
      <small><b class="theirs">○</b> table <b class="ours">●</b> network${inside.length < samples.length && ` (${samples.length - inside.length} outside)`}</small>
    </p>
    <svg class="scatter" viewBox="0 0 ${width} ${height}" role="img" aria-label="Samples of ${columns[j].name} against ${columns[i].name}">
      ${x.ticks.map((t) => html`<path d="M${x.at(t)} 2V${height - bottom}" /><text x=${x.at(t)} y=${height - 4} text-anchor="middle">${tick(t)}</text>`)}
      ${y.ticks.map((t) => html`<path d="M${left} ${y.at(t)}H${width - 8}" /><text x=${left - 4} y=${y.at(t) + 4} text-anchor="end">${tick(t)}</text>`)}
      <g class="theirs">${within(rows.filter((_, k) => k % Math.ceil(rows.length / 400) === 0)).map(dot)}</g>
      <g class="ours">${inside.map(dot)}</g>
    </svg>`;
}
