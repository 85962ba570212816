// The model that the model, network and audit views share, and the steps that led to it.
import { call } from "./api.js";
import { keyOf, useCall } from "./call.js";
import { notice, Slice } from "./store.js";

/** @typedef {import("./api.js").Source} Source */
/** @typedef {{name: string, states: string[], hidden?: boolean, observed?: string, likelihood?: number[]}} Variable */
/** @typedef {{name: string, directed: boolean, variables: Variable[], links: [number, number][]}} Outline */
/** @typedef {{source: Source, evidence: Record<string, string>}} Work */

/** Which view is shown, and the seed of every run. */
export const place = new Slice("place", { view: "model", seed: 1 });

/** Use {@link change} or {@link openModel} to set it, so that the step can be undone. */
export const work = new Slice("work", /** @type {Work} */ ({ source: "asia", evidence: {} }));

export const steps = new Slice("steps", { past: /** @type {Work[]} */ ([]), future: /** @type {Work[]} */ ([]) });

const mostSteps = 100;

/** @param {Partial<Work>} next */
export function change(next) {
  if (keyOf({ ...work.value, ...next }) === keyOf(work.value)) return;
  steps.set({ past: [...steps.value.past, work.value].slice(-mostSteps), future: [] });
  work.set(next);
}

export function undo() {
  const { past, future } = steps.value;
  if (past.length === 0) return;
  steps.set({ past: past.slice(0, -1), future: [...future, work.value] });
  work.set(past[past.length - 1]);
}

export function redo() {
  const { past, future } = steps.value;
  if (future.length === 0) return;
  steps.set({ past: [...past, work.value], future: future.slice(0, -1) });
  work.set(future[future.length - 1]);
}

/** Observes a state, or takes the observation back if it was made. @param {string} variable @param {string} state */
export function toggle(variable, state) {
  const { evidence } = work.value;
  const others = Object.entries(evidence).filter(([name]) => name !== variable);
  change({ evidence: Object.fromEntries(observed(evidence, variable) === state ? others : [...others, [variable, state]]) });
}

/** Looks up an observation, even of a variable called "constructor". @param {Record<string, string>} evidence @param {string} variable */
export const observed = (evidence, variable) => (Object.hasOwn(evidence, variable) ? evidence[variable] : undefined);

/**
 * Makes a model the current one. If the server cannot read it, this throws and nothing changes.
 * @param {Source} source
 * @param {Record<string, string>} [evidence] Kept as far as it fits the model.
 * @param {() => boolean} [wanted] Is asked once the model has been read. If it no longer is, nothing changes.
 */
export async function openModel(source, evidence = {}, wanted = () => true) {
  const { variables } = /** @type {Outline} */ (await call("model", { model: source }));
  if (!wanted()) return;
  const fits = (/** @type {string[]} */ [name, state]) =>
    variables.some((v) => v.name === name && v.states.includes(state) && v.observed === undefined && !v.likelihood);
  notice.set({ problem: null });
  change({ source, evidence: Object.fromEntries(Object.entries(evidence).filter(fits)) });
}

/** The current model's variables and links. @returns {import("./call.js").Call<Outline, never>} */
export const useOutline = () => useCall("model", { model: work.use().source });
