// Applies edits to the shared model: a row at a time, or a draft of its YAML.
import { useLayoutEffect } from "preact/hooks";
import { call } from "../../core/api.js";
import { keyOf } from "../../core/call.js";
import { Slice } from "../../core/store.js";
import { openModel, steps, work } from "../../core/workspace.js";

/** @typedef {import("../../core/api.js").Source} Source */
/** @typedef {import("../../core/api.js").Problem} Problem */
/** @typedef {import("../../core/workspace.js").Work} Work */
/** @typedef {{name: string, text: string, converted: boolean}} Editable */

/** How many edits are on their way, whether a tab is loading, what the latest row's rewrote, and what is wrong with the draft. */
export const editing = new Slice("editing", {
  pending: 0, loading: false, warnings: /** @type {string[]} */ ([]), error: /** @type {Problem | null} */ (null),
}, { kept: false });

/** YAML that has been typed but not accepted, and the model's YAML at the time. There is none if `base` is empty. */
export const draft = new Slice("draft", { text: "", base: "" });

const pause = 350;
/** Typing with no longer gap than this is undone as one step. */
const burstGap = 3000;

const pend = (/** @type {number} */ more) => editing.set({ pending: editing.value.pending + more });

/** Tells the view that a tab is loading. @param {boolean} loading */
export function useBusy(loading) {
  useLayoutEffect(() => {
    editing.set({ loading });
    return () => editing.set({ loading: false });
  }, [loading]);
}

/** Whether the editor is waiting for the server. */
export function useEditorBusy() {
  const { pending, loading } = editing.use();
  return pending > 0 || loading;
}

/** @type {WeakMap<object, string>} */
const lineages = new WeakMap();

/** Sources that differ only by edits of rows have the same rows, and share this key. @param {Source} source */
export const lineageOf = (source) => (typeof source === "object" && lineages.get(source)) || keyOf(source);

/** Each edit builds on the one before. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Changes a row, unless another model has been opened meanwhile. @param {{variable: string, sheet: number, row: number, values: string[]}} change */
export function editRow(change) {
  const lineage = lineageOf(work.value.source);
  const apply = async () => {
    while (lineageOf(work.value.source) === lineage) {
      const before = work.value;
      /** @type {string[]} */
      const warnings = [];
      const { name, text } = /** @type {Editable} */ (await call("edit", { model: before.source, ...change }, { warning: (w) => warnings.push(w) }));
      const source = { name, text };
      lineages.set(source, lineage);
      // If a state was observed meanwhile, go round again, so as not to take that back.
      let wanted = false;
      await openModel(source, before.evidence, () => (wanted = work.value === before));
      if (wanted) return editing.set({ warnings });
    }
  };
  pend(1);
  const done = queue.then(apply).finally(() => pend(-1));
  queue = done.catch(() => {});
  return done;
}

let [timer, lastTyped] = [0, 0];

/**
 * What the burst of typing has led to, and the evidence at its start, which a half-typed name must not lose.
 * @type {{work: Work, evidence: Work["evidence"]} | null}
 */
let burst = null;

/** Keeps a draft, and applies it once the typing pauses. @param {string} text @param {Editable} current */
export function type(text, current) {
  if (Date.now() - lastTyped > burstGap) burst = null;
  lastTyped = Date.now();
  discard(false);
  if (text === current.text) return editing.set({ error: null });
  draft.set({ text, base: current.text });
  const [typed, { source }] = [draft.value, work.value];
  pend(1);
  timer = window.setTimeout(() => {
    timer = 0;
    applyDraft({ name: current.name, text }, () => draft.value === typed && work.value.source === source).finally(() => pend(-1));
  }, pause);
}

/** Drops the draft. While typing goes on, its error stays until the next verdict, so that the page does not jump. */
export function discard(withError = true) {
  if (timer) pend(-1);
  clearTimeout(timer);
  timer = 0;
  draft.set(draft.initial);
  if (withError) editing.set({ error: null });
}

/** @param {Source} source @param {() => boolean} wanted */
async function applyDraft(source, wanted) {
  const before = work.value;
  const continued = burst?.work === before ? burst : null;
  const { evidence } = continued ?? before;
  try {
    await openModel(source, evidence, () => wanted() && work.value === before);
  } catch (error) {
    if (wanted()) editing.set({ error: /** @type {Problem} */ (error) });
    return;
  }
  if (work.value.source !== source) {
    if (wanted() && work.value !== before) await applyDraft(source, wanted);
    return;
  }
  if (continued) steps.set({ past: steps.value.past.slice(0, -1) });
  burst = { work: work.value, evidence };
  discard();
}

/** Waits for the edits that are on their way. */
export async function settled() {
  while (editing.value.pending) await new Promise((resolve) => setTimeout(resolve, 20));
}
