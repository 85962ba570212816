// A link holds the state of a view of built-in examples, such as #view=model&work.evidence={"xray":"yes"}.
import { keyOf } from "./call.js";
import { slices } from "./store.js";
import { change, place, work } from "./workspace.js";

/** @typedef {import("./store.js").Slice<any>} Slice */

/** Whether a value holds a file. @param {any} value @returns {boolean} */
const holdsFile = (value) =>
  typeof value === "object" && value !== null && (("name" in value && ("text" in value || "base64" in value)) || Object.values(value).some(holdsFile));

/** The slices that a link to each view holds. @type {Map<string, Slice[]>} */
export const linked = new Map();

/** Returns the link to what is shown, or null if that rests on the user's own files. */
export function currentLink() {
  const { view, seed } = place.value;
  const query = new URLSearchParams({ view, seed: String(seed) });
  for (const slice of linked.get(view) ?? []) {
    if (holdsFile(slice.value)) return null;
    for (const [key, value] of Object.entries(slice.value)) {
      if (keyOf(value) !== keyOf(slice.initial[key])) query.set(`${slice.name}.${key}`, typeof value === "string" ? value : JSON.stringify(value));
    }
  }
  return `${location.origin}${location.pathname}#${query}`;
}

/** @param {unknown} value */
const kindOf = (value) => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);

/**
 * Shows what a link holds. If any of it makes no sense, this throws and nothing changes.
 * @param {string} fragment
 */
export function follow(fragment) {
  const query = new URLSearchParams(fragment.replace(/^#/, ""));
  const [view, seed] = [query.get("view") ?? "", Number(query.get("seed") ?? 1)];
  const broken = (/** @type {string} */ part) => new Error(`The link cannot be opened: its "${part}" makes no sense. It may have been cut short.`);
  if (!linked.has(view)) throw broken("view");
  if (!Number.isSafeInteger(seed) || seed < 0) throw broken("seed");

  const values = new Map(linked.get(view)?.map((slice) => [slice, { ...slice.initial }]));
  for (const [part, text] of query) {
    if (part === "view" || part === "seed") continue;
    const [name, key] = part.split(".");
    const value = values.get(/** @type {Slice} */ (slices.get(name)));
    if (!value || !Object.hasOwn(value, key)) throw broken(part);
    const kind = kindOf(value[key]);
    try {
      value[key] = kind === "string" ? text : JSON.parse(text);
    } catch {
      throw broken(part);
    }
    if (kindOf(value[key]) !== kind) throw broken(part);
  }
  for (const [slice, value] of values) {
    if (slice === work) change(value);
    else slice.set(value);
  }
  place.set({ view, seed });
}
