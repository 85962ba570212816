// The network as units and weights.
import { useMemo } from "preact/hooks";
import { html } from "../../core/html.js";
import { Pure } from "../../ui/pure.js";
import { Stage } from "../../ui/stage.js";
import { Percept } from "./cube.js";
import { clipped, frameOf, radius } from "./geometry.js";
import { Links } from "./links.js";
import { isSingle, unitName } from "./wiring.js";

/** @typedef {import("./wiring.js").Net} Net */
/** @typedef {import("./wiring.js").Unit} Unit */
/** @typedef {import("./geometry.js").Plan} Plan */
/** @typedef {Record<"select" | "clamp" | "clampInstead", (unit: Unit) => void> & {cut: (a: number, b: number) => void}} Actions */
/** @typedef {{net: Net, plan: Plan, pool: number, now?: number, clamp?: number, chosen?: number, actions: Actions}} PoolProps */

/** In a larger network the keyboard picks units from a list, rather than by tabbing through them all. */
const mostStops = 40;

/** Is drawn again only if it has changed, since a large network has hundreds. @extends {Pure<PoolProps>} */
class PoolOfUnits extends Pure {
  render() {
    const { net, plan, pool, now, clamp, chosen, actions } = this.props;
    const [p, centre] = [net.pools[pool], plan.centres[pool]];
    const frame = isSingle(p) ? null : frameOf(p);
    const unit = (/** @type {number} */ state) => {
      const [self, r] = [{ pool, state }, frame ? radius - 2 : radius + 2];
      const [{ x, y }, name, clamped] = [plan.at(self), unitName(net, self), frame ? clamp === state : clamp !== undefined];
      const onKeyDown = (/** @type {KeyboardEvent} */ e) => {
        if (e.ctrlKey || e.metaKey || !["Enter", " ", "c"].includes(e.key)) return;
        e.preventDefault();
        (e.key === "c" ? actions.clamp : actions.select)(self);
      };
      return html`<g class="unit ${now === state ? "on" : ""}" data-unit=${name} transform="translate(${x} ${y})" role="button"
        tabindex=${net.pools.length <= mostStops ? 0 : -1} aria-pressed=${chosen === state}
        aria-label="${name}, ${clamp === undefined ? "" : "clamped "}${now === state ? "on" : "off"}"
        onClick=${(/** @type {MouseEvent} */ e) => (e.detail === 2 ? actions.clampInstead : actions.select)(self)} onKeyDown=${onKeyDown}>
        <title>${p.name}=${p.states[state]}</title>
        ${clamped && html`<rect class="clamp" x=${-r - 4} y=${-r - 4} width=${2 * r + 8} height=${2 * r + 8} rx="3" />`}
        ${chosen === state && html`<circle class="halo" r=${r + 5} />`}
        <circle r=${r} />
        <text y=${r + (frame ? 14 : 18)}>${frame ? clipped(p.states[state], 10) : clipped(p.name, 24)}</text>
      </g>`;
    };
    return html`<g class=${frame ? "pool" : ""}>
      ${frame && html`
        <rect class="frame" x=${centre.x - frame.width / 2} y=${centre.y - frame.height / 2} width=${frame.width} height=${frame.height} rx="12" />
        <text class="heading" x=${centre.x} y=${centre.y - frame.height / 2 + 18}>${clipped(p.name, 24)}</text>`}
      ${p.units.map(unit)}
    </g>`;
  }
}

/**
 * @param {{net: Net, plan: Plan, state: number[] | null, clamps: (number | undefined)[], cuts: import("./wiring.js").Cut[], selected: Unit | null,
 *   focus: import("../../ui/stage.js").Area | null, actions: Actions, drawing: import("preact").RefObject<SVGSVGElement | null>}} props
 */
export function Drawing({ net, plan, state, clamps, cuts, selected, focus, actions, drawing }) {
  const links = useMemo(
    () => html`<${Links} ...${{ net, plan, cuts, selected }} onCut=${actions.cut} />`,
    [plan, JSON.stringify(cuts), selected?.pool, selected?.state],
  );
  return html`<${Stage} bounds=${plan.bounds} focus=${focus} drawing=${drawing} label="The network. Enter selects a unit, and C clamps it">
    ${links}
    ${plan.cube && html`<${Percept} net=${net} state=${state} />`}
    ${net.pools.map((_, pool) => html`<${PoolOfUnits} key=${pool} ...${{ net, plan, pool, actions }}
      now=${state?.[pool]} clamp=${clamps[pool]} chosen=${selected?.pool === pool ? selected.state : undefined} />`)}
  <//>`;
}
