// The shapes in a card's rows. From afar, each kind is one path for the whole graph, so that a new answer redraws no card and no text.
import { html } from "../../core/html.js";
import { headHeight, padding, rowHeight } from "./plan.js";
import { intervalOf, likeliest } from "./run.js";

/** @typedef {import("./run.js").Belief} Belief */
/** @typedef {import("./plan.js").Spot} Spot */
/** @typedef {"full" | "brief" | "sketch"} Detail A brief card has larger names and no numbers, and a sketch has only bars. */

/** How much larger model.css makes the states' names in a brief card. */
const briefScale = 18 / 13;

/** The beliefs that go with a variable's states: an edit may have changed these. @param {string[]} states @param {Belief[] | undefined} beliefs */
export const matched = (states, beliefs) => states.map((state, i) => (beliefs?.[i]?.name === state ? beliefs[i] : undefined));

/** Where a card's bars start, and how long a certainty is. @param {Spot} spot @param {Detail} detail */
export function trackOf({ barAt, barWidth, width }, detail) {
  if (detail === "full") return [barAt, barWidth];
  const start = detail === "brief" ? Math.round(barAt * briefScale) : padding;
  return [start, width - start - padding];
}

/** @param {number} row */
export const topOf = (row) => headHeight + 3 + row * rowHeight;

/** The exact value's mark, in a row whose top is y. @param {number} x @param {number} y */
export const markAt = (x, y) => `M${x.toFixed(1)} ${y + 7}l-4.5 -6.5h9z`;

/** @param {number} low @param {number} high @param {number} y */
export const errorAt = (low, high, y) => `M${low.toFixed(1)} ${y + 7}v8m0 -4H${high.toFixed(1)}m0 -4v8`;

/** @param {{cards: {spot: Spot, detail: Detail, beliefs: Belief[]}[]}} props Cards that do not draw their own. */
export function FarBars({ cards }) {
  let [bars, marks, errors] = ["", "", ""];
  for (const { spot, detail, beliefs } of cards) {
    const [[start, length], all] = [trackOf(spot, detail), matched(spot.variable.states, beliefs)];
    const [left, top] = [spot.x - spot.width / 2 + start, spot.y - spot.height / 2];
    likeliest(spot.rows, all).forEach((state, row) => {
      const [belief, y] = [all[state], top + topOf(row)];
      const [interval, inset] = [intervalOf(belief), detail === "sketch" ? 2 : 4];
      bars += `M${left} ${y + inset}h${((belief?.network ?? 0) * length).toFixed(2)}v${rowHeight - 2 * inset}H${left}z`;
      if (detail === "sketch") return;
      if (belief?.exact != null) marks += markAt(left + belief.exact * length, y);
      if (interval) errors += errorAt(left + interval[0] * length, left + interval[1] * length, y);
    });
  }
  return html`<g class="far-bars" aria-hidden="true"><path class="bar" d=${bars} /><path class="mark" d=${marks} /><path class="error" d=${errors} /></g>`;
}
