// The audit's JSON, which docs/audit.md describes. A log loss that is not finite is null.

/** @typedef {{accuracy: number, error: number, log_loss: number | null, log_loss_error: number | null}} Score */
/** @typedef {Score & {name: string, cost: Score, method: string, skipped?: boolean, detail: string}} Step */
/** @typedef {Score & {examples?: number, sweeps?: number}} Point */
/** @typedef {{cues: string[], probability: number, ideal: number[], subject: number[], share: number}} Case */
/** @typedef {{belief: number, truth: number, share: number}} Bin */

/**
 * @typedef {object} Audit
 * @property {string} ask
 * @property {string[]} observe
 * @property {string[]} answers
 * @property {number} cases
 * @property {boolean} drawn
 * @property {Step[]} steps Ideal, structure, estimation, settling and policy.
 * @property {Score} gap
 * @property {string} verdict
 * @property {string} [costliest]
 * @property {Case[]} worst
 * @property {Bin[]} calibration
 * @property {Point[]} [learning_curve]
 * @property {Point[]} [speed_curve]
 * @property {boolean} [interrupted]
 * @property {string[]} [notes]
 * @property {{options: {examples?: number, sweeps?: number, maximize?: boolean}}} run
 */

export {};
