import { html } from "../../core/html.js";
import { fixed, margin } from "../../core/numbers.js";

/** @typedef {import("./types.js").Variable} Variable */

const share = (/** @type {number} */ x) => `${100 * Math.min(Math.max(x, 0), 1)}%`;

/**
 * A variable's likeliest states: each one's bar, with its error bar and a mark at the exact value.
 * @param {{variable: Variable, most: number, heading: string, colourOf: (state: string) => string | undefined,
 *   graded: boolean, doubtful: boolean}} props
 */
export function Bars({ variable, most, heading, colourOf, graded, doubtful }) {
  const states = variable.states.slice(0, most);
  const rows = states.map(({ name, network, error, exact }) => {
    const [value, colour] = [network ?? 0, colourOf(name)];
    return html`<tr key=${name}>
      <th scope="row" title=${name}>${name}</th>
      <td class="track"><div aria-hidden="true">
        <i class="bar" style=${{ width: share(value), background: `var(--${colour ?? "line"})` }}></i>
        ${error != null && html`<i class="whisker" style=${{ left: share(value - error), right: share(1 - value - error) }}></i>`}
        ${exact != null && html`<i class="exact-mark" style=${{ left: share(exact) }}></i>`}
      </div></td>
      <td class="number" title=${margin(error)}>
        <span class="network">${fixed(network)}</span>${error != null && html` <small class="error">${margin(error)}</small>`}${doubtful && "?"}
      </td>
      ${!graded && html`<td class="number exact">${fixed(exact)}</td>`}
    </tr>`;
  });
  return html`<table class="bars" data-variable=${variable.name} aria-label="The likeliest states of ${heading}">
    <thead><tr>
      <td></td><th class="number" colspan="2">${graded ? "response" : "network"}</th>
      ${!graded && html`<th class="number"><span aria-hidden="true">▼</span>exact</th>`}
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}
