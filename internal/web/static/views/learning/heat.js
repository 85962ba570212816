// Numbers as coloured cells on a canvas.
import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../../core/html.js";
import { colour, look } from "../../core/look.js";

/** @type {WeakMap<object, Map<string, number[]>>} */
const palettes = new WeakMap();

/** A colour of the theme as red, green and blue. @param {string} name */
function channels(name) {
  const palette = palettes.get(look.value) ?? new Map();
  palettes.set(look.value, palette);
  if (!palette.has(name)) palette.set(name, (colour(name).match(/\w\w/g) ?? []).map((hex) => parseInt(hex, 16)));
  return /** @type {number[]} */ (palette.get(name));
}

/**
 * A pixel for each value, which the style sheet enlarges. One that is null is grey.
 * @param {{values: (number | null)[], columns: number, limit?: number, tone?: string, label: string, tell?: (cell: number) => string,
 *   square?: boolean}} props `tone` is the colour of what is positive, and `tell` describes the cell under the pointer.
 */
export function Heat({ values, columns, limit = 1, tone = "excite", label, tell, square }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [rows, theme] = [values.length / columns, look.use()];
  useLayoutEffect(() => {
    const [zero, above, below, absent] = ["surface", tone, "inhibit", "line"].map(channels);
    const image = new ImageData(columns, rows);
    values.forEach((value, i) => {
      const [full, level] = value === null ? [absent, 1] : [value < 0 ? below : above, Math.min(Math.abs(value) / (limit || 1), 1)];
      for (let k = 0; k < 3; k++) image.data[4 * i + k] = zero[k] + level * (full[k] - zero[k]);
      image.data[4 * i + 3] = 255;
    });
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [values, columns, limit, tone, theme]);

  const point = (/** @type {PointerEvent & {target: HTMLCanvasElement}} */ { target, offsetX, offsetY }) => {
    const at = (/** @type {number} */ share, /** @type {number} */ n) => Math.max(Math.min(Math.floor(share * n), n - 1), 0);
    target.title = tell?.(at(offsetY / target.clientHeight, rows) * columns + at(offsetX / target.clientWidth, columns)) ?? "";
  };
  return html`<canvas class="heat" ref=${canvas} width=${columns} height=${rows} role="img" aria-label=${label} onPointerMove=${tell && point}
    style=${square ? { aspectRatio: `${columns} / ${rows}` } : {}} />`;
}
