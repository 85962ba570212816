// Where everything in the graph goes. It depends on the model's outline alone, so evidence moves nothing.
import { useMemo, useRef } from "preact/hooks";
import { useWholeLayout } from "../../ui/layout.js";
import { boundsOf } from "../../ui/stage.js";
import { bowedArrows, layeredArrows } from "./links.js";

/** @typedef {import("../../core/workspace.js").Outline} Outline */
/** @typedef {import("../../core/workspace.js").Variable} Variable */
/** @typedef {{variable: Variable, width: number, height: number, rows: number, barAt: number, barWidth: number}} Size */
/** @typedef {Size & import("../../ui/layout.js").Point} Spot A card, by its centre. */
/**
 * @typedef {object} Plan
 * @property {string} subject The model's name, which an edit does not change.
 * @property {Outline} outline
 * @property {Spot[]} spots
 * @property {import("./links.js").Arrow[]} arrows
 * @property {import("../../ui/stage.js").Area} bounds
 */

/** A card's measures, and the fonts that model.css gives it. */
export const [headHeight, rowHeight, padding, numberWidth, tagWidth] = [26, 20, 9, 44, 60];
export const [headFont, rowFont] = ["600 14px", "13px"];

/** A variable with more states than fit shows its likeliest, and a last row for the rest. */
const mostRows = 9;

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
const family = getComputedStyle(document.documentElement).fontFamily;

/** Measuring is slow, and every drawing of a card asks again. @type {Map<string, number>} */
const widths = new Map();

/** @param {string} text @param {string} font */
function widthOf(text, font) {
  const key = font + text;
  if (!widths.has(key)) {
    if (widths.size > 50_000) widths.clear();
    ruler.font = `${font} ${family}`;
    widths.set(key, ruler.measureText(text.slice(0, 100)).width);
  }
  return widths.get(key) ?? 0;
}

/** Cuts out the middle of a long name, since names often differ only at their ends. @param {string} text @param {string} font @param {number} room */
export function shortened(text, font, room) {
  if (widthOf(text, font) <= room) return text;
  const letters = [...text];
  for (let kept = Math.min(letters.length - 1, 50); kept > 2; kept--) {
    const short = `${letters.slice(0, Math.ceil(kept * 0.6)).join("")}…${letters.slice(-Math.floor(kept * 0.4)).join("")}`;
    if (widthOf(short, font) <= room) return short;
  }
  return "…";
}

/** @param {Variable} variable @returns {Size} */
function sizeOf(variable) {
  const { name, states } = variable;
  const rows = states.length > mostRows ? mostRows - 1 : states.length;
  const barAt = Math.ceil(padding + Math.min(110, Math.max(20, ...states.map((state) => widthOf(state, rowFont)))) + 9);
  const rest = 2 * numberWidth + padding + 4;
  const width = Math.ceil(Math.max(barAt + 84 + rest, Math.min(300, widthOf(name, headFont) + tagWidth + 2 * padding + 1)));
  return { variable, width, height: headHeight + Math.min(states.length, mostRows) * rowHeight + 7, rows, barAt, barWidth: width - barAt - rest };
}

/**
 * Until a new outline is laid out, the plan before it stays, so that an edit does not make the graph blink.
 * @param {Outline | null} outline Null while it is on its way. @param {string} subject
 * @returns {{plan: Plan | null, ready: boolean}}
 */
export function usePlan(outline, subject) {
  const sizes = useMemo(() => outline?.variables.map(sizeOf) ?? [], [outline]);
  const shape = useMemo(() => outline && {
    boxes: sizes.map(({ width, height }) => ({ width, height })), links: outline.links, directed: outline.directed, routed: true,
  }, [outline]);
  const layout = useWholeLayout(shape);
  const plan = useMemo(() => {
    if (!outline || !layout) return null;
    const spots = sizes.map((size, i) => ({ ...size, ...layout.centres[i] }));
    const arrows = layout.ways ? layeredArrows(spots, outline.links, layout.ways) : bowedArrows(spots, outline.links, outline.directed);
    const corners = [...spots, ...arrows.flatMap(({ passes }) => passes).map((point) => ({ ...point, width: 0, height: 0 }))];
    return { subject, outline, spots, arrows, bounds: boundsOf(corners, corners) };
  }, [outline, layout]);
  const last = useRef(plan);
  last.current = plan ?? last.current;
  return { plan: last.current, ready: plan !== null };
}
