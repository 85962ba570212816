// A network's pools, units and weights, by their indices.
import { signed } from "../../core/numbers.js";

/** @typedef {{pool: string, state: string}} Named */
/** @typedef {{biases: Listed[], weights: Listed[]}} Compiled The reply of the route `compile`. */
/** @typedef {{units: Named[], value: number | null}} Listed */
/** @typedef {{pool: number, state: number}} Unit */
/** @typedef {{units: Unit[], value: number}} Weight A forbidden combination has −∞, and may name an off state. */
/** @typedef {import("../../core/workspace.js").Variable & {units: number[], neighbours: Set<number>}} Pool `units` lists the states that have one. */
/** @typedef {{pools: Pool[], index: Map<string, number>, weights: Weight[], links: [number, number][], directed: boolean}} Net */
/** @typedef {[string, string]} Cut */

/** @param {import("../../core/workspace.js").Outline} outline @param {Compiled} compiled @returns {Net} */
export function netOf({ variables, links, directed }, compiled) {
  const pools = variables.map((variable) => /** @type {Pool} */ ({ ...variable, units: [], neighbours: new Set() }));
  const index = new Map(pools.map(({ name }, i) => [name, i]));
  const places = pools.map(({ states }) => new Map(states.map((state, i) => [state, i])));
  const find = (/** @type {Named} */ named) => {
    const pool = index.get(named.pool) ?? 0;
    return { pool, state: places[pool].get(named.state) ?? 0 };
  };
  for (const { pool, state } of compiled.biases.map(({ units }) => find(units[0]))) pools[pool].units.push(state);
  const weights = compiled.weights.map(({ units, value }) => ({ units: units.map(find), value: value ?? -Infinity })).filter(({ units }) => units.length > 1);
  for (const { units } of weights) {
    for (const a of units) for (const b of units) if (a !== b) pools[a.pool].neighbours.add(b.pool);
  }
  return { pools, index, weights, links, directed };
}

/** Whether a pool is one logistic unit. @param {Pool} pool */
export const isSingle = (pool) => pool.states.length === 2;

/** Reads a state's code. It is null if that does not fit the network. @param {Net} net @param {string} code */
export function stateOf({ pools }, code) {
  const state = code.split(pools.some(({ states }) => states.length > 10) ? "," : "").map(Number);
  return state.length === pools.length && state.every((place, i) => pools[i].states[place] !== undefined) ? state : null;
}

/** @param {Net} net @param {Unit} unit */
export function unitName({ pools }, { pool, state }) {
  const { name, states, units } = pools[pool];
  return isSingle(pools[pool]) && units[0] === state ? name : `${name}=${states[state]}`;
}

/** @param {Net} net @param {Weight} weight */
export const describe = (net, { units, value }) =>
  `${units.map((unit) => unitName(net, unit)).join(" & ")}: ${value === -Infinity ? "never together" : signed(value)}`;

/** Keeps the cuts that the network has links for. @param {Net} net @param {Cut[]} cuts */
export const fitting = ({ pools, index }, cuts) =>
  cuts.filter((cut) => cut?.length === 2 && pools[index.get(cut[0]) ?? -1]?.neighbours.has(index.get(cut[1]) ?? -1));

/** Whether a cut lies among some pools. @param {Net} net @param {Cut[]} cuts @param {number[]} among */
export const severed = ({ index }, cuts, among) => cuts.some((cut) => cut.every((name) => among.includes(index.get(name) ?? -1)));
