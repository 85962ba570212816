// Each layer's weights: an image for each unit where the columns form a grid, and otherwise a map.
import { html } from "../../core/html.js";
import { signed } from "../../core/numbers.js";
import { Heat } from "./heat.js";

/** @typedef {import("./types.js").Panel} Panel */
/** @typedef {import("./types.js").Scene} Scene */

/** The number of images to a line that lets them be largest, in a card a little taller than wide. @param {Panel[]} panels @param {Scene["grid"]} grid */
function tiling(panels, grid) {
  const ways = [3, 4, 5, 6, 7, 8, 10].map((across) => {
    const down = panels.reduce((n, panel) => n + (panel.images ? Math.ceil(panel.down.length / across) : 2), 0);
    return { across, down, size: Math.min(1 / across, (grid ? grid.columns / grid.rows : 1) * (1.05 / down - 0.04)) };
  });
  return ways.reduce((best, way) => (way.size > best.size || best.size < 0.08 ? way : best));
}

/** @param {{scene: Scene, portrait: import("./types.js").Portrait}} props */
export function Weights({ scene, portrait: { panels, more_panels } }) {
  const { across, down } = tiling(panels, scene.grid);
  const style = { "--across": across, "--down": down, "--panels": panels.length, "--shape": scene.grid ? scene.grid.columns / scene.grid.rows : 1 };
  return html`<div class="scroll panels" tabindex="0" role="region" aria-label="Weights, layer by layer" style=${style}>
    ${panels.map((panel) => html`<figure class=${panel.images ? "" : "mapped"} style=${{ "--rows": panel.down.length }}>
      <${Caption} panel=${panel} />
      ${panel.images ? html`<${Images} panel=${panel} scene=${scene} named=${across <= 8} />`
        : html`<${WeightMap} panel=${panel} room=${Math.max(24 / panels.length, 8)} />`}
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

/** @param {{panel: Panel, scene: Scene, named: boolean}} props */
function Images({ panel, scene: { grid, columns }, named }) {
  return html`<ul class="tiles">
    ${panel.down.map((unit, i) => {
      const tell = (/** @type {number} */ cell) => `${unit}, ${columns[grid?.cells[cell] ?? -1]?.name ?? "left out"}: ${signed(panel.weights[i][cell], 3)}`;
      return html`<li>
        <${Heat} values=${panel.weights[i]} columns=${grid?.columns} limit=${panel.limit} label="${panel.name} weights of ${unit}" tell=${tell} square />
        ${named && html`<small>${unit}</small>`}
      </li>`;
    })}
  </ul>`;
}

/** Names as many units as there is room for, each at its place. @param {string[]} names @param {number} room @param {string} side */
function labels(names, room, side) {
  const every = Math.ceil(names.length / room);
  return names.map((name, i) => i % every === 0 && html`<small style=${{ [side]: `${(100 * (i + 0.5)) / names.length}%` }}>${name}</small>`);
}

/** @param {{panel: Panel, room: number}} props `room` is how many rows can be named. */
function WeightMap({ panel: { name, across = [], down, weights, limit }, room }) {
  const values = weights.flat();
  const tell = (/** @type {number} */ i) => `${down[Math.floor(i / across.length)]}, ${across[i % across.length]}: ${signed(values[i], 3)}`;
  const length = (/** @type {string[]} */ names) => `${Math.min(Math.max(...names.map((each) => each.length)), 16) + 0.5}ch`;
  const style = { "--left": length(down), "--bottom": length(across), "--named": Math.min(down.length, room) };
  return html`<div class="map" style=${style}>
    <div class="down" aria-hidden="true">${labels(down, room, "top")}</div>
    <div><${Heat} values=${values} columns=${across.length} limit=${limit} label="Map of the weights: ${name}" tell=${tell} /></div>
    <div class="across" aria-hidden="true">${labels(across, 12, "left")}</div>
  </div>`;
}
