// Each layer's weights: an image for each unit where the columns form a grid, and otherwise a map.
import { html } from "../../core/html.js";
import { signed } from "../../core/numbers.js";
import { Heat } from "./heat.js";

/** @typedef {import("./types.js").Panel} Panel */
/** @typedef {import("./types.js").Scene} Scene */

/** @param {{scene: Scene, portrait: import("./types.js").Portrait}} props */
export function Weights({ scene, portrait: { panels, more_panels } }) {
  const images = panels.reduce((n, panel) => n + (panel.images ? panel.down.length : 0), 0);
  const across = Math.min(Math.max(Math.ceil(Math.sqrt(images * 1.1)), 4), 10);
  return html`<div class="scroll panels" tabindex="0" role="region" aria-label="Weights, layer by layer">
    ${panels.map((panel) => html`<figure class=${panel.images ? "" : "mapped"} style=${{ flexGrow: panel.images ? 0 : 2 + Math.sqrt(panel.down.length) }}>
      <${Caption} panel=${panel} />
      ${panel.images ? html`<${Images} panel=${panel} scene=${scene} across=${across} />` : html`<${WeightMap} panel=${panel} />`}
    </figure>`)}
    ${more_panels && html`<p class="quiet">The saved network has ${more_panels} more.</p>`}
    ${panels.length === 0 && html`<p class="quiet">This network has only biases.</p>`}
  </div>`;
}

/** @param {{panel: Panel}} props */
function Caption({ panel: { name, down, across, size, limit } }) {
  const shown = [down.length, across?.length ?? size[1]];
  const part = across ? `${shown.join(" × ")} of ${size.join(" × ")}` : `${down.length} of ${size[0]}`;
  const decimals = limit < 0.1 ? 3 : 2;
  return html`<figcaption>
    <span>${name}${shown.some((n, i) => n < size[i]) && html`<small> (the first ${part})</small>`}</span>
    <small class="scale">${signed(-limit, decimals)}<i></i><span class="limit">${signed(limit, decimals)}</span></small>
  </figcaption>`;
}

/** @param {{panel: Panel, scene: Scene, across: number}} props */
function Images({ panel, scene: { grid, columns }, across }) {
  return html`<ul class="tiles" style=${{ "--across": across }}>
    ${panel.down.map((unit, i) => {
      const tell = (/** @type {number} */ cell) => `${unit}, ${columns[grid?.cells[cell] ?? -1]?.name ?? "left out"}: ${signed(panel.weights[i][cell], 3)}`;
      return html`<li>
        <${Heat} values=${panel.weights[i]} columns=${grid?.columns} limit=${panel.limit} label="${panel.name} weights of ${unit}" tell=${tell} square />
        ${across <= 7 && html`<small>${unit}</small>`}
      </li>`;
    })}
  </ul>`;
}

/** Names as many units as there is room for, each at its place. @param {string[]} names @param {number} room @param {string} side */
function labels(names, room, side) {
  const every = Math.ceil(names.length / room);
  return names.map((name, i) => i % every === 0 && html`<small style=${{ [side]: `${(100 * (i + 0.5)) / names.length}%` }}>${name}</small>`);
}

/** @param {{panel: Panel}} props */
function WeightMap({ panel: { name, across = [], down, weights, limit } }) {
  const values = weights.flat();
  const tell = (/** @type {number} */ i) => `${down[Math.floor(i / across.length)]}, ${across[i % across.length]}: ${signed(values[i], 3)}`;
  const room = (/** @type {string[]} */ names) => `${Math.min(Math.max(...names.map((each) => each.length)), 16) + 0.5}ch`;
  const style = { "--left": room(down), "--bottom": room(across), "--rows": down.length, "--named": Math.min(down.length, 12) };
  return html`<div class="map" style=${style}>
    <div class="down" aria-hidden="true">${labels(down, 12, "top")}</div>
    <div><${Heat} values=${values} columns=${across.length} limit=${limit} label="Map of the weights: ${name}" tell=${tell} /></div>
    <div class="across" aria-hidden="true">${labels(across, 16, "left")}</div>
  </div>`;
}
