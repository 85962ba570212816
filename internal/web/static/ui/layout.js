import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { report } from "../core/store.js";

/** @typedef {{width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Point */

/** The last few layouts, so that coming back to a view is instant. @type {Map<string, Point[]>} */
const known = new Map();

/**
 * Finds the centre of each box. It is null until the layout is ready.
 * @param {{boxes: Box[], links: [number, number][], directed: boolean} | null} shape Keep it the same object between draws.
 * @returns {Point[] | null}
 */
export function useLayout(shape) {
  const key = useMemo(() => JSON.stringify(shape), [shape]);
  const [, redraw] = useState("");
  useLayoutEffect(() => {
    if (!shape || known.has(key)) return;
    const worker = new Worker(new URL("layout-worker.js", import.meta.url));
    worker.onmessage = ({ data }) => {
      if (known.size >= 8) known.delete([...known.keys()][0]);
      known.set(key, data);
      worker.terminate();
      redraw(key);
    };
    worker.onerror = ({ message }) => report(`The graph could not be laid out: ${message}`);
    worker.postMessage(shape);
    return () => worker.terminate();
  }, [key]);
  return known.get(key) ?? null;
}
