// The waterfall of costs: a table whose middle column is the figure.
import { html } from "../../core/html.js";
import { count, fixed, margin } from "../../core/numbers.js";
import { ticksOver } from "./measure.js";

/** @typedef {import("./types.js").Audit} Audit */
/** @typedef {import("./types.js").Score} Score */
/** @typedef {import("./measure.js").Measure} Measure */

/** What each step adds to the one before. @param {Audit} audit */
function meanings({ steps, run }) {
  const given = steps[2].skipped;
  return [
    "Knows the exact posterior",
    given ? "Knows only what it was given" : "Can represent only so much",
    given ? "Not trained here: counted above" : `Learns from only ${count(run.options.examples ?? 0, "example")}`,
    steps[3].skipped ? "Takes all the time it needs" : `Must answer after ${count(run.options.sweeps ?? 0, "sweep")}`,
    run.options.maximize ? "Always gives its likeliest answer" : "Draws its answer from its belief",
  ];
}

/** @param {{kind: string, value: number, error: number, measure: Measure}} props */
function Figure({ kind, value, error, measure: { decimals } }) {
  return html`<td class="number ${kind}">
    ${Number.isNaN(value) ? html`<span class="undefined">undefined</span>` : html`<span>${fixed(value, decimals)}</span>`}
    <small>${error > 1e-10 && margin(error, decimals)}</small>
  </td>`;
}

/** @param {{audit: Audit, measure: Measure}} props */
export function Waterfall({ audit, measure }) {
  const { steps, gap, costliest } = audit;
  const { value, error } = measure;
  const [ideal, last] = [steps[0], steps[steps.length - 1]];
  const ticks = ticksOver(steps.flatMap((s) => [-1, 1].map((side) => value(s) + side * Math.max(error(s), error(s.cost)))), measure);
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const share = (/** @type {number} */ x) => 100 * Math.min(Math.max((x - low) / (high - low), 0), 1);
  const at = (/** @type {number} */ x) => ({ left: `${share(x)}%` });
  const between = (/** @type {number} */ a, /** @type {number} */ b) => ({ ...at(Math.min(a, b)), width: `${Math.abs(share(a) - share(b))}%` });

  // JSON has null for every cost that is not finite. The scores on either side tell which it is.
  const costOf = (/** @type {Score} */ cost, /** @type {Score} */ from, /** @type {Score} */ to) =>
    (Number.isFinite(value(cost)) ? value(cost) : value(to) - value(from));
  const rules = html`${ticks.map((tick) => html`<i class="rule" style=${at(tick)}></i>`)}<i class="ideal" style=${at(value(ideal))}></i>`;
  const whisker = (/** @type {number} */ x, /** @type {number} */ e) => e > 1e-10 && html`<i class="whisker" style=${between(x - e, x + e)}></i>`;
  const beyond = (/** @type {number} */ x) => x === Infinity && html`<b class="beyond">∞ →</b>`;
  const level = (/** @type {Score} */ s) =>
    html`${whisker(value(s), error(s))}${beyond(value(s)) || html`<i class="dot" style=${at(value(s))}></i>`}`;
  const score = (/** @type {Score} */ s) => html`<${Figure} kind="score" value=${value(s)} error=${error(s)} measure=${measure} />`;
  const meaning = meanings(audit);

  const rows = steps.map((step, i) => {
    const before = steps[i - 1];
    const cost = before && costOf(step.cost, before, step);
    const most = step.name === costliest && measure.label === "Accuracy";
    return html`<tr key=${step.name} class="step ${step.name} ${cost < 0 ? "gain" : ""}">
      <th scope="row" title=${step.detail}>
        <b>${step.name}</b>${most && html` <em class="most">costs most</em>`}${cost < -error(step.cost) && html` <em>a gain</em>`}
        ${step.method === "approximate" && html` <em title="It may be off by more than its error">approximate</em>`}
        <small>${meaning[i]}</small>
      </th>
      <td class="track" aria-hidden="true"><div>
        ${rules}
        ${before ? html`
          <i class="join" style=${at(value(before))}></i><i class="bar" style=${between(value(before), value(step))}></i>
          ${whisker(value(step), error(step.cost))}${beyond(value(step))}` : level(step)}
        <i class="join on" style=${at(value(step))}></i>
      </div></td>
      ${before && !step.skipped
        ? html`<${Figure} kind="cost" value=${cost} error=${error(step.cost)} measure=${measure} />`
        : html`<td class="number quiet">${before && "–"}</td>`}
      ${score(step)}
    </tr>`;
  });

  return html`<table class="waterfall" aria-label="What each limitation costs">
    <thead><tr>
      <th scope="col">${measure.label} (${measure.unit}), step by step</th>
      <td class="track" aria-hidden="true"><div>${ticks.map((tick) => html`<span style=${at(tick)}>${tick}</span>`)}</div></td>
      <th scope="col" class="number">Cost</th>
      <th scope="col" class="number">Score</th>
    </tr></thead>
    <tbody>
      ${rows}
      <tr class="whole">
        <th scope="row"><b>The subject</b><small>Bears the sum of these costs</small></th>
        <td class="track" aria-hidden="true"><div>${rules}<i class="join" style=${at(value(last))}></i>${level(last)}</div></td>
        <${Figure} kind="cost" value=${costOf(gap, ideal, last)} error=${error(gap)} measure=${measure} />
        ${score(last)}
      </tr>
    </tbody>
  </table>`;
}
