// One position's features: strokes where the font has them, and named toggles where it has not.
import { useState } from "preact/hooks";
import { html } from "../../core/html.js";

/** @typedef {import("./types.js").Feature} Feature */

/** @type {Record<string, {word: string, sign: string, next: string}>} */
const kinds = {
  0: { word: "absent", sign: "−", next: "1" },
  1: { word: "present", sign: "+", next: "?" },
  "?": { word: "unseen", sign: "?", next: "0" },
};

/** @type {Record<string, string>} */
const keyValues = { 1: "1", "+": "1", 0: "0", "-": "0", "?": "?" };
/** @type {Record<string, number>} */
const keySteps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const [across, down] = [50, 70];

/** A stroke stops short of the joints, where many meet, so that each can be told apart and clicked. @param {number[]} stroke */
function endsOf([x1, y1, x2, y2]) {
  const [dx, dy] = [(x2 - x1) * across, (y2 - y1) * down];
  const gap = Math.min((dx && dy ? 15 : 8) / Math.hypot(dx, dy), 0.25);
  return { x1: x1 * across + gap * dx, y1: y1 * down + gap * dy, x2: x2 * across - gap * dx, y2: y2 * down - gap * dy };
}

/** @param {Feature[]} features */
function frameOf(features) {
  const ys = features.flatMap(({ stroke }) => (stroke ? [stroke[1], stroke[3]] : []));
  const [top, bottom] = [Math.min(0, ...ys), Math.max(2, ...ys)];
  return `-24 ${top * down - 12} ${2 * across + 48} ${(bottom - top) * down + 24}`;
}

/**
 * A position is one stop for the Tab key, and the arrows move within it.
 * @param {{label: string, features: Feature[], given: string, shown: string, masked: boolean,
 *   onChange: (feature: number, next: (value: string) => string) => void}} props
 *   `given` is what the stimulus spells, and `shown` what reached the reader.
 */
export function Glyph({ label, features, given, shown, masked, onChange }) {
  const [focus, setFocus] = useState(0);
  const all = features.map((feature, i) => ({ ...feature, i }));
  const [strokes, others] = [all.filter(({ stroke }) => stroke), all.filter(({ stroke }) => !stroke)];
  const order = [...strokes, ...others];
  const turn = (/** @type {number} */ i) => onChange(i, (value) => kinds[value].next);

  /** @param {number} i */
  function control(i) {
    const place = order.findIndex((feature) => feature.i === i);
    const fate = masked || shown[i] === given[i] ? "" : shown[i] === "?" ? "missed" : "flipped";
    const says = `${features[i].name}: ${kinds[given[i]].word}${{ "": "", missed: ", but missed", flipped: ", but flipped by noise" }[fate]}`;
    const onKeyDown = (/** @type {KeyboardEvent & {currentTarget: Element}} */ e) => {
      if (e.ctrlKey || e.metaKey || e.altKey) return;
      if (e.key === "Enter" || e.key === " ") turn(i);
      else if (e.key in keyValues) onChange(i, () => keyValues[e.key]);
      else if (e.key in keySteps) {
        const siblings = e.currentTarget.closest(".glyph")?.querySelectorAll(".feature") ?? [];
        /** @type {HTMLElement} */ (siblings[(place + keySteps[e.key] + order.length) % order.length]).focus();
      } else return;
      e.preventDefault();
    };
    const attributes = {
      class: `feature ${kinds[shown[i]].word} ${fate}`, "data-feature": features[i].name, "data-shown": shown[i], "aria-label": says,
      tabindex: place === focus % order.length ? 0 : -1, onFocus: () => setFocus(place), onClick: () => turn(i), onKeyDown,
    };
    return { attributes, fate, says };
  }

  const drawn = strokes.map(({ stroke = [], i }) => {
    const [{ attributes, fate, says }, ends] = [control(i), endsOf(stroke)];
    return html`<g role="button" ...${attributes}>
      <title>${says}</title>
      <line class="reach" ...${ends} /><line class="ink" ...${ends} />
      ${fate && html`<${Fate} fate=${fate} x=${(ends.x1 + ends.x2) / 2} y=${(ends.y1 + ends.y2) / 2} />`}
    </g>`;
  });
  const named = others.map(({ name, i }) => {
    const { attributes, fate, says } = control(i);
    return html`<button title=${says} ...${attributes}><b>${kinds[shown[i]].sign}</b>${name}${fate && html`<i>${fate === "missed" ? "○" : "◆"}</i>`}</button>`;
  });
  return html`<div class="glyph ${masked ? "masked" : ""}" role="group" aria-label="Features of ${label}">
    ${drawn.length > 0 && html`<svg viewBox=${frameOf(features)}>${drawn}</svg>`}
    ${named.length > 0 && html`<div class="toggles">${named}</div>`}
  </div>`;
}

/** Marks a stroke that did not reach the reader as it was given. @param {{fate: string, x: number, y: number}} props */
function Fate({ fate, x, y }) {
  return fate === "missed" ? html`<circle class="fate" cx=${x} cy=${y} r="4" />` : html`<path class="fate" d="M${x} ${y - 7}l7 7-7 7-7-7z" />`;
}

/** @param {{strokes: boolean, noise: boolean, misses: boolean}} props */
export function GlyphKey({ strokes, noise, misses }) {
  const sample = (/** @type {string} */ value) => html`<li>
    ${strokes ? html`<svg viewBox="0 0 44 14" aria-hidden="true"><g class=${kinds[value].word}><line class="ink" x1="6" y1="7" x2="38" y2="7" /></g></svg>`
    : html`<b>${kinds[value].sign}</b>`} ${kinds[value].word}</li>`;
  return html`<ul class="key">
    ${["1", "?", "0"].map(sample)}
    ${noise && html`<li><b class="mark">◆</b> flipped</li>`}${misses && html`<li><b class="mark">○</b> missed</li>`}
  </ul>`;
}
