import { useLayoutEffect, useState } from "preact/hooks";
import { call } from "./api.js";

/**
 * @template Result, Progress
 * @typedef {object} Call
 * @property {boolean} busy
 * @property {Result | null} result While busy, that of the request before: show it as stale. Null after an error.
 * @property {Progress | null} progress The latest of this request, while busy.
 * @property {import("./api.js").Problem | null} error
 * @property {string[]} warnings
 * @property {() => void} stop Ends the run with what it has.
 */

/** @type {WeakMap<object, number>} */
const files = new WeakMap();
let fileCount = 0;

/** Identifies a request without going through the text of its files. @param {unknown} body */
export function keyOf(body) {
  return JSON.stringify(body, (_, value) => {
    if (!(value?.text?.length > 1000 || value?.base64?.length > 1000)) return value;
    if (!files.has(value)) files.set(value, ++fileCount);
    return files.get(value);
  });
}

/**
 * Calls a route whenever the request changes, and abandons the call before. A null request makes none.
 * @template Result
 * @template [Progress=Result]
 * @param {string} route @param {object | null} body
 * @returns {Call<Result, Progress>}
 */
export function useCall(route, body) {
  const key = route + keyOf(body);
  const idle = { busy: false, result: null, progress: null, error: null, warnings: [], stop() {} };
  const [state, setState] = useState(/** @type {Call<Result, Progress> & {key: string}} */ ({ ...idle, key: "" }));

  useLayoutEffect(() => {
    setState((old) => ({ ...idle, key, busy: !!body, result: body && old.result }));
    if (!body) return;
    const abandon = new AbortController();
    /** @param {Partial<Call<Result, Progress>>} change */
    const update = (change) => abandon.signal.aborted || setState((old) => ({ ...old, ...change }));
    /** @type {string[]} */
    const warnings = [];
    call(route, body, {
      signal: abandon.signal,
      started: (stop) => update({ stop }),
      progress: (progress) => update({ progress }),
      warning: (warning) => warnings.push(warning),
    }).then(
      (result) => update({ ...idle, result, warnings }),
      (error) => update({ ...idle, error }),
    );
    return () => abandon.abort();
  }, [key]);

  if (!body) return idle;
  return state.key === key ? state : { ...idle, busy: true, result: state.result };
}
