// Where each pool and unit stands.
import { useMemo } from "preact/hooks";
import { useLayout } from "../../ui/layout.js";
import { boundsOf } from "../../ui/stage.js";
import { cubeCentres, cubeTop, isCube } from "./cube.js";
import { isSingle } from "./wiring.js";

/** @typedef {import("../../ui/layout.js").Point} Point */
/** @typedef {import("./wiring.js").Pool} Pool */
/**
 * @typedef {object} Plan
 * @property {import("../../ui/stage.js").Area} bounds
 * @property {boolean} cube
 * @property {Point[]} centres
 * @property {(unit: import("./wiring.js").Unit) => Point} at
 * @property {(pool: number, other: number) => Point} edge Where a line to another pool leaves this one's frame.
 */

export const radius = 15;
const [letter, rowHeight, abreast] = [7.5, 52, 8];

/** @param {string} name @param {number} most */
export const clipped = (name, most) => (name.length > most ? `${[...name].slice(0, most - 1).join("")}…` : name);

/** The frame of a pool of more than two, and its units' places about its centre. @param {Pool} pool */
export function frameOf({ name, states }) {
  const columns = Math.min(states.length, Math.max(abreast, Math.ceil(Math.sqrt(states.length))));
  const pitch = Math.max(38, letter * Math.min(10, Math.max(...states.map((state) => state.length))) + 6);
  const width = Math.max(columns * pitch + 12, 1.15 * letter * Math.min(name.length, 24) + 16);
  const height = Math.ceil(states.length / columns) * rowHeight + 28;
  const places = states.map((_, i) => ({ x: ((i % columns) - (columns - 1) / 2) * pitch, y: 43 - height / 2 + Math.floor(i / columns) * rowHeight }));
  return { width, height, places };
}

/** @param {import("./wiring.js").Net | null} net @returns {Plan | null} */
export function usePlan(net) {
  const shape = useMemo(() => {
    if (!net) return null;
    const frames = net.pools.map((pool) => (isSingle(pool) ? null : frameOf(pool)));
    const boxes = frames.map((frame, i) =>
      (frame ? { width: frame.width + 20, height: frame.height + 30 } : { width: Math.max(110, letter * Math.min(net.pools[i].name.length, 24)), height: 64 }));
    return { frames, cube: isCube(net), graph: { boxes, links: net.links, directed: net.directed } };
  }, [net]);
  const laidOut = useLayout(shape && !shape.cube ? shape.graph : null);
  return useMemo(() => {
    if (!net || !shape) return null;
    const { frames, cube, graph } = shape;
    const centres = cube ? cubeCentres(net, graph.boxes) : laidOut;
    if (!centres) return null;
    const bounds = boundsOf(centres, graph.boxes);
    return {
      centres,
      cube,
      bounds: cube ? { ...bounds, y: cubeTop, height: bounds.y + bounds.height - cubeTop + 10 } : bounds,
      edge(pool, other) {
        const [{ x, y }, frame] = [centres[pool], frames[pool]];
        const [dx, dy] = [centres[other].x - x, centres[other].y - y];
        const part = frame ? Math.min(frame.width / Math.abs(dx), frame.height / Math.abs(dy)) / 2 : 0;
        return { x: x + part * dx, y: y + part * dy };
      },
      at: ({ pool, state }) => ({ x: centres[pool].x + (frames[pool]?.places[state].x ?? 0), y: centres[pool].y + (frames[pool]?.places[state].y ?? 0) }),
    };
  }, [shape, laidOut]);
}
