// The user's work, in named slices. It is kept in the browser for each tab, so a reload loses nothing.
import { createStore, delMany, getMany, keys, promisifyRequest } from "idb-keyval";
import { useLayoutEffect, useState } from "preact/hooks";

const keptFor = 30 * 24 * 3600 * 1000;

/** @type {Map<string, Slice<any>>} */
export const slices = new Map();

/** The tab's name starts with the time at which it was opened. */
let tab = "";

/** Storing copies whole files, so it waits until a click has been answered, or the page is left. @type {Set<Slice<any>>} */
const unstored = new Set();
const storingDelay = 200;
const database = createStore("keyval-store", "keyval");

function store() {
  const due = [...unstored];
  unstored.clear();
  if (due.length === 0) return;
  database("readwrite", (values) => {
    for (const { name, value } of due) values.put(value, `${tab}/${name}`);
    // Left to end by itself, the transaction would be dropped with a page that is being left.
    values.transaction.commit();
    return promisifyRequest(values.transaction);
  }).catch(notKept);
}
for (const leaving of ["beforeunload", "visibilitychange"]) addEventListener(leaving, store);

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
    if (this.kept && tab) {
      if (unstored.size === 0) setTimeout(store, storingDelay);
      unstored.add(this);
    }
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

/** Takes a name for as long as the page is open. It is false if another has it. @param {string} name @returns {Promise<boolean>} */
const claimed = (name) =>
  new Promise((resolve, reject) => {
    navigator.locks.request(name, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    }).catch(reject);
  });

/** Restores this tab's work, and forgets that of tabs long closed. Returns whether there was any. */
export async function restore() {
  try {
    const known = sessionStorage.getItem("tab");
    // A duplicated tab is born with the name of its twin. It takes a copy of the work, under a name of its own.
    const name = known && (await claimed(known)) ? known : `${Date.now()}-${crypto.randomUUID()}`;
    if (name !== known) await claimed(name);
    const kept = known ? [...slices.values()].filter((slice) => slice.kept) : [];
    const values = await getMany(kept.map((slice) => `${known}/${slice.name}`), database);
    kept.forEach((slice, i) => (slice.value = { ...slice.initial, ...values[i] }));
    sessionStorage.setItem("tab", name);
    tab = name;
    if (name !== known) kept.forEach((slice) => unstored.add(slice));
    store();
    const stale = (/** @type {string} */ key) => !key.startsWith(name) && parseInt(key) < Date.now() - keptFor;
    keys(database).then((all) => delMany(all.map(String).filter(stale), database), notKept);
    return known !== null;
  } catch {
    notKept();
    return false;
  }
}
