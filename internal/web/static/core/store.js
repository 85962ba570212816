// The user's work, in named slices. It is kept in the browser for each tab, so a reload loses nothing.
import { delMany, get, keys, set } from "idb-keyval";
import { useLayoutEffect, useState } from "preact/hooks";

const keptFor = 30 * 24 * 3600 * 1000;

/** @type {Map<string, Slice<any>>} */
export const slices = new Map();

/** The tab's name starts with the time at which it was opened. */
let tab = "";

/** @template {object} T */
export class Slice {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /**
   * @param {string} name
   * @param {T} initial Each value's type is the one that a link may give it.
   * @param {{kept?: boolean}} [options] A slice that is not kept starts afresh with the page.
   */
  constructor(name, initial, { kept = true } = {}) {
    this.name = name;
    this.initial = initial;
    this.value = initial;
    this.kept = kept;
    slices.set(name, this);
  }

  /** @param {Partial<T>} change */
  set(change) {
    this.value = { ...this.value, ...change };
    if (this.kept && tab) set(`${tab}/${this.name}`, this.value).catch(notKept);
    for (const listener of [...this.#listeners]) listener();
  }

  /** Returns the value to a component, which is drawn again when it changes. */
  use() {
    const [, redraw] = useState(this.value);
    useLayoutEffect(() => {
      const listener = () => redraw(this.value);
      this.#listeners.add(listener);
      listener();
      return () => void this.#listeners.delete(listener);
    }, []);
    return this.value;
  }
}

/** What went wrong outside any view's own work, such as an upload or a download. */
export const notice = new Slice("notice", { problem: /** @type {import("./api.js").Problem | null} */ (null) }, { kept: false });

/** @param {unknown} error */
export function report(error) {
  notice.set({ problem: error instanceof Error ? error : new Error(String(error)) });
}

function notKept() {
  report(new Error("This browser would not store your work, so a reload will lose it. Save it to a file first."));
}

/** Restores this tab's work, and forgets that of tabs long closed. Returns whether there was any. */
export async function restore() {
  try {
    const known = sessionStorage.getItem("tab");
    const name = known ?? `${Date.now()}-${crypto.randomUUID()}`;
    sessionStorage.setItem("tab", name);
    for (const slice of known ? slices.values() : []) {
      if (slice.kept) slice.value = { ...slice.initial, ...(await get(`${name}/${slice.name}`)) };
    }
    tab = name;
    const stale = (/** @type {string} */ key) => !key.startsWith(name) && parseInt(key) < Date.now() - keptFor;
    keys().then((all) => delMany(all.map(String).filter(stale)), notKept);
    return known !== null;
  } catch {
    notKept();
    return false;
  }
}
