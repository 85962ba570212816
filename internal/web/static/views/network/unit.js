// The selected unit: its clamp, its net input term by term, and its links.
import { useMemo } from "preact/hooks";
import { html } from "../../core/html.js";
import { fixed, signed } from "../../core/numbers.js";
import { Select } from "../../ui/controls.js";
import { isSingle, severed, unitName } from "./wiring.js";

/** @typedef {import("./wiring.js").Net} Net */
/** @typedef {import("./wiring.js").Unit} Unit */
/** @typedef {import("./chain.js").Log} Log */

/** Past this many terms, those that add nothing are only counted. */
const mostTerms = 8;

/** @param {Log} x */
const valueOf = (x) => (x === "inf" ? Infinity : x === "-inf" ? -Infinity : x);

/** @param {{net: Net, unit: Unit, explanation: import("./chain.js").Explanation, temperature: number}} props */
function NetInput({ net, unit, explanation: { units, clamped }, temperature }) {
  const pool = net.pools[unit.pool];
  const input = units[pool.units.indexOf(unit.state)];
  if (!input) return null;
  const terms = input.terms.length > mostTerms ? input.terms.filter(({ counts }) => counts) : input.terms;
  const sizes = [input.bias, input.net, ...terms.map(({ weight }) => weight)].map((x) => Math.abs(valueOf(x)));
  const full = Math.max(1, ...sizes.filter(Number.isFinite));
  const row = (/** @type {string} */ kind, /** @type {string} */ name, /** @type {Log} */ log, idle = "") => {
    const x = valueOf(log);
    const bar = html`<i class=${x < 0 ? "down" : "up"} style=${{ width: `${50 * Math.min(Math.abs(x) / full, 1)}%` }}></i>`;
    return html`<tr class="${kind} ${idle && "quiet"}">
      <th scope="row" title=${name}>${name}</th>
      <td>${idle ? `${idle} (${signed(x)})` : html`<div class="pull">${bar}</div>`}</td>
      <td class="number">${idle ? "0" : signed(x)}</td>
    </tr>`;
  };
  const sender = (/** @type {import("./wiring.js").Named} */ { pool, state }) => {
    const i = net.index.get(pool) ?? 0;
    return unitName(net, { pool: i, state: net.pools[i].states.indexOf(state) });
  };
  const [left, heat] = [input.terms.length - terms.length, temperature === 1 ? "" : ` / ${Number(temperature.toPrecision(3))}`];
  const rule = isSingle(pool) ? `1 / (1 + exp(−net${heat})), Eq ${temperature === 1 ? 9 : 11}` : `its pool's share of exp(net${heat}), Eq 13`;
  return html`<table class="terms" aria-label="Net input">
      <tbody>
        ${row("term", "Prior (bias)", input.bias)}
        ${terms.map(({ senders, weight, cut, counts }) =>
          row("term", senders.map(sender).join(" & ") || "direct input", weight, cut ? "cut" : counts ? "" : senders.length > 1 ? "not all on" : "off"))}
        ${left > 0 && html`<tr class="quiet"><td colspan="2">${left} more, off or cut</td><td class="number">0</td></tr>`}
      </tbody>
      <tfoot>
        ${row("net", "Net input", input.net)}
        <tr class="chance">
          <th scope="row" colspan="2" title=${rule}>${clamped ? "p(on) if free" : "p(on)"} <small>= ${rule}</small></th>
          <td class="number">${fixed(input.probability)}</td>
        </tr>
      </tfoot>
    </table>
    ${units.length > 1 && html`<small>The pool's net inputs are ${units.map((u) => `${u.state}: ${signed(valueOf(u.net))}`).join("; ")}</small>`}`;
}

/**
 * @param {{net: Net, unit: Unit | null, course: import("./chain.js").Course | null, stale: boolean, clamps: (number | undefined)[],
 *   cuts: import("./wiring.js").Cut[], actions: import("./drawing.js").Actions, onPick: (unit: Unit | null) => void}} props
 */
export function UnitCard({ net, unit, course, stale, clamps, cuts, actions, onPick }) {
  const picker = useMemo(() => {
    const options = net.pools.flatMap((p, pool) => p.units.map((state) => ({ value: `${pool} ${state}`, label: unitName(net, { pool, state }) })));
    const onChange = (/** @type {string} */ value) => {
      const [pool, state] = value.split(" ").map(Number);
      onPick(value ? { pool, state } : null);
    };
    return html`<${Select} name="unit" label="Unit" value=${unit ? `${unit.pool} ${unit.state}` : ""} onChange=${onChange}
      options=${[{ value: "", label: "none" }, ...options]} />`;
  }, [onPick, unit?.pool, unit?.state]);
  if (!unit) {
    return html`<section class="card inspector" aria-label="Selected unit"><div class="head">${picker}</div>
      <p class="quiet">Click a unit to see its net input as prior plus evidence. Double-click it to clamp it. Click a link to cut it, and again to mend it.</p>
    </section>`;
  }
  const pool = net.pools[unit.pool];
  const fixedByFile = pool.observed !== undefined || !!pool.likelihood;
  const clamp = (/** @type {string} */ word, /** @type {number} */ state) => html`
    <button name="clamp-${word}" aria-pressed=${clamps[unit.pool] === state} disabled=${fixedByFile} onClick=${() => actions.clamp({ pool: unit.pool, state })}
      title=${fixedByFile ? "The model's file gives this evidence" : `Hold ${pool.name} at ${pool.states[state]}, or set it free again`}>Clamp ${word}</button>`;
  const explanation = course?.unit?.pool === pool.name ? course.unit : null;
  return html`<section class="card inspector" aria-label="Selected unit">
    <div class="head">${picker}${clamp("on", unit.state)}${isSingle(pool) && clamp("off", 1 - unit.state)}</div>
    <div class="body">
      <div class=${stale ? "stale" : ""}>
        ${explanation && html`<${NetInput} ...${{ net, unit, explanation }} temperature=${course?.last.temperature} />`}
      </div>
      <div class="cuts" role="group" aria-label="Cut or mend the link to">
        ${pool.neighbours.size > 0 && html`<small>Cut the link to</small>`}
        ${[...pool.neighbours].map((other) => html`
          <button name="cut-${other}" aria-pressed=${severed(net, cuts, [unit.pool, other])} onClick=${() => actions.cut(unit.pool, other)}>
            ${net.pools[other].name}</button>`)}
      </div>
    </div>
  </section>`;
}
