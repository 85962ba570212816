// A guided tour. It borrows the views, and gives the user's work back when it ends.
import { html } from "../../core/html.js";
import { follow } from "../../core/link.js";
import { Slice, slices } from "../../core/store.js";
import { steps, work } from "../../core/workspace.js";
import { stops } from "./stops.js";

const tour = new Slice("tour", { at: -1, before: /** @type {Record<string, object>} */ ({}) });

/** @param {number} at */
function go(at) {
  follow(stops[at].link);
  tour.set({ at });
}

function begin() {
  const kept = [...slices.values()].filter((slice) => slice.kept && slice !== tour);
  tour.set({ before: Object.fromEntries(kept.map((slice) => [slice.name, slice.value])) });
  go(0);
  steps.set(steps.initial);
}

function end() {
  // A model that was opened or edited on the way is left where Undo finds it.
  const own = [...steps.value.past, work.value].findLast(({ source }) => typeof source !== "string");
  for (const [name, value] of Object.entries(tour.value.before)) slices.get(name)?.set(value);
  if (own) steps.set({ past: [...steps.value.past, own] });
  tour.set(tour.initial);
}

export function TourButton() {
  const touring = tour.use().at >= 0;
  return html`<button name="tour" aria-pressed=${touring} title="The paper’s argument in ${stops.length} steps" onClick=${touring ? end : begin}>Tour</button>`;
}

export function Tour() {
  const { at } = tour.use();
  if (!stops[at]) return null;
  const [{ title, says, task }, last] = [stops[at], at === stops.length - 1];
  return html`<aside class="tour" aria-label="Tour">
    <div aria-live="polite">
      <p><span class="quiet">${at + 1} of ${stops.length}</span> <b>${title}.</b> ${says}</p>
      <p><i>Try it.</i> ${task}</p>
    </div>
    <button name="tour-back" disabled=${at === 0} onClick=${() => go(at - 1)}>Back</button>
    <button name="tour-next" class="primary" onClick=${last ? end : () => go(at + 1)}>${last ? "Finish" : "Next"}</button>
    <button name="tour-end" class="plain" aria-label="End the tour" title="End the tour, and go back to your work" onClick=${end}>✕</button>
  </aside>`;
}
