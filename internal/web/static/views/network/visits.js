// The histogram of whole states, against Eq 17.
import { html } from "../../core/html.js";
import { count, fixed } from "../../core/numbers.js";
import { cubeName, isCube } from "./cube.js";
import { stateOf, unitsOn } from "./wiring.js";

/** A probability that is too small for three decimals must not pass for zero. @param {number} p */
const chance = (p) => (p > 0 && p < 0.0005 ? p.toExponential(0).replace("-", "−") : fixed(p));

/** @param {{net: import("./wiring.js").Net, course: import("./chain.js").Course, clamps: (number | undefined)[]}} props */
export function Visits({ net, course: { equilibrium, counted, last }, clamps }) {
  if (!equilibrium) return html`<h2>Visits to whole states</h2><p class="quiet">There are no exact probabilities to compare them with.</p>`;
  const { likeliest, rest, temperature } = equilibrium;
  const cube = isCube(net);
  const nameOf = (/** @type {string} */ code) => {
    const state = stateOf(net, code) ?? [];
    return cube ? cubeName(net, state) : unitsOn(net, state, clamps).join(", ") || "no free unit on";
  };
  const shareOf = (/** @type {import("./chain.js").Share} */ { visits }) => (counted ? visits / counted : 0);
  // The rest may dwarf the others, so the scale is theirs, and its bar is cut off.
  const full = Math.min(1, Math.max(0.05, 1.5 * likeliest[0].exact, ...likeliest.map(shareOf)));
  const along = (/** @type {number} */ p) => `${100 * Math.min(p / full, 1)}%`;
  const here = likeliest.find(({ state }) => state === last.state) ?? rest;
  const row = (/** @type {import("./chain.js").Share} */ share) => {
    const name = share.state ? nameOf(share.state) : "the rest";
    return html`<tr aria-current=${share === here}>
      <th scope="row" title=${name}>${name}</th>
      <td aria-hidden="true"><div class="bar ${shareOf(share) > full ? "beyond" : ""}">
        <i style=${{ width: along(shareOf(share)) }}></i>${share.exact <= full && html`<b style=${{ left: along(share.exact) }}></b>`}
      </div></td>
      <td class="number visited">${counted ? chance(shareOf(share)) : "–"}</td>
      <td class="number exact">${chance(share.exact)}</td>
    </tr>`;
  };
  const aside = last.temperature !== temperature ? `counted once it has cooled to ${temperature}` : `${count(counted, "visit")} since the last change`;
  return html`<h2>Whole states <small>${aside}</small></h2>
    <table class="visits">
      <thead><tr>
        <th>${cube ? "Likeliest" : "Likeliest, by units on"}</th><td></td>
        <th class="number"><i></i>Visited</th><th class="number" title="Exact, with these clamps and cuts at temperature ${temperature}"><b></b>Eq 17</th>
      </tr></thead>
      <tbody>${[...likeliest, rest].map(row)}</tbody>
    </table>
    ${rest.exact > 0.99 && html`<small>There are so many states that even the likeliest are rarely visited.</small>`}`;
}
