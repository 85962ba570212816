// The two measures of an observer, in the units in which the page shows them.

/** @typedef {import("./types.js").Score} Score */

/**
 * @typedef {object} Measure
 * @property {string} label
 * @property {string} unit
 * @property {string} help
 * @property {number} decimals
 * @property {number} most That a score can be.
 * @property {(score: Score) => number} value
 * @property {(score: Score) => number} error
 */

/** @type {Map<string, Measure>} */
export const measures = new Map([
  ["accuracy", {
    label: "Accuracy", unit: "%", help: "The chance of a right answer. Higher is better.", decimals: 2, most: 100,
    value: (score) => 100 * score.accuracy, error: (score) => 100 * score.error,
  }],
  ["log-loss", {
    label: "Log loss", unit: "nats", help: "The surprise at the truth. Lower is better.", decimals: 3, most: Infinity,
    value: (score) => score.log_loss ?? Infinity, error: (score) => score.log_loss_error ?? 0,
  }],
]);

/** Round numbers from below the least finite value to above the greatest. @param {number[]} values @param {Measure} measure */
export function ticksOver(values, measure) {
  const finite = values.filter(Number.isFinite).map((x) => Math.min(Math.max(x, 0), measure.most));
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const rough = Math.max((high - low) / 4, 10 ** (1 - measure.decimals));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((n) => n * power >= rough) ?? 10);
  const last = Math.max(Math.ceil(high / step), 1);
  const first = Math.min(Math.floor(low / step), last - 1);
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}
