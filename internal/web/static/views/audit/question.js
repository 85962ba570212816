// What is asked and what is observed: the user's choices where they fit the model, and otherwise telling ones.
import { observed } from "../../core/workspace.js";

/** @typedef {import("../../core/workspace.js").Outline} Outline */
/** @typedef {{ask: string, observe: string[]}} Question */

/** By the model's name. Without cues of its own, a question takes the nearest. @type {Map<string, Question>} */
const classics = new Map([
  ["holmes", { ask: "stranger", observe: [] }],
  ["ascii", { ask: "character", observe: [] }],
  ["asia", { ask: "bronc", observe: ["asia", "smoke", "xray", "dysp"] }],
  ["cube", { ask: "A-FUL", observe: [] }],
  ["blend", { ask: "third", observe: ["first", "second"] }],
  ["band", { ask: "family", observe: ["material", "register"] }],
  ["xor", { ask: "light", observe: ["left", "right"] }],
]);

/** Default cues have so few joint states that the audit is exact, and keeps up with a slider. */
const mostCases = 256;

/** The variables that no evidence fixes. @param {Outline} outline @param {Record<string, string>} evidence */
export const freeVariables = (outline, evidence) =>
  outline.variables.filter((v) => v.states.length > 1 && (v.observed ?? observed(evidence, v.name)) === undefined).map((v) => v.name);

/** The variable with most effects, or most neighbours, has most cues to it. @param {Outline} outline @param {Set<string>} free */
function busiest({ variables, links, directed }, free) {
  const counts = variables.map((v) => (v.hidden ? -links.length * 2 : 0));
  for (const [from, to] of links) {
    counts[from] += directed ? 2 : 1;
    counts[to]++;
  }
  return variables.map((v, i) => ({ name: v.name, count: counts[i] })).filter((v) => free.has(v.name)).sort((a, b) => b.count - a.count)[0].name;
}

/** The cues that are fewest links from the asked variable. @param {Outline} outline @param {Set<string>} free @param {string} ask */
function nearest({ variables, links }, free, ask) {
  const neighbours = variables.map(() => /** @type {number[]} */ ([]));
  for (const [from, to] of links) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  const reached = new Set([variables.findIndex((v) => v.name === ask)]);
  for (const i of reached) neighbours[i].forEach((next) => reached.add(next));
  const candidates = [...new Set([...reached, ...variables.keys()])].map((i) => variables[i]).filter((v) => v.name !== ask && free.has(v.name));
  const visible = candidates.filter((v) => !v.hidden);
  let cases = 1;
  return (visible.length ? visible : candidates).filter((v, i) => (cases *= v.states.length) <= mostCases || i === 0).map((v) => v.name);
}

/**
 * Returns null if too few variables are free for any question.
 * @param {Outline} outline @param {Record<string, string>} evidence @param {Question} chosen
 * @returns {Question | null}
 */
export function questionFor(outline, evidence, chosen) {
  const free = new Set(freeVariables(outline, evidence));
  if (free.size < 2) return null;
  const fitting = [chosen, classics.get(outline.name)].flatMap((q) => (q && free.has(q.ask) ? [q] : []));
  const ask = fitting[0]?.ask ?? busiest(outline, free);
  const lists = fitting.filter((q) => q.ask === ask).map((q) => q.observe.filter((name) => name !== ask && free.has(name)));
  const cues = new Set(lists.find((list) => list.length) ?? nearest(outline, free, ask));
  return { ask, observe: [...free].filter((name) => cues.has(name)) };
}
