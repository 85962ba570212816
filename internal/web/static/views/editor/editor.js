// The Model view's editor: a variable's numbers, or the whole model's YAML.
import { html } from "../../core/html.js";
import { Slice } from "../../core/store.js";
import { work } from "../../core/workspace.js";
import { Select } from "../../ui/controls.js";
import { draft, lineageOf, useEditorBusy } from "./edits.js";
import { saved } from "./save.js";
import { Sheets } from "./sheets.js";
import { Text } from "./text.js";

export { useEditorBusy } from "./edits.js";
export { SaveMenu } from "./save.js";

const panel = new Slice("editor", { tab: "table" });

/** Says that the footer's command cannot find an edited model until it is saved; otherwise it is empty. */
export function useUnsavedNote() {
  const [{ source }, { text }] = [work.use(), saved.use()];
  // Files come as base64, so a source with text has been edited or learned here.
  if (typeof source === "string" || !source.text || source.text === text) return "";
  return `This model is only in this page. The command needs it saved, as ${source.name}, from the Model view.`;
}

/** @param {{outline: import("../../core/workspace.js").Outline, variable: string, onVariable: (name: string) => void}} props */
export function Editor({ outline, variable, onVariable }) {
  const [{ tab }, { source }, { base }] = [panel.use(), work.use(), draft.use()];
  const names = outline.variables.map(({ name }) => name);
  const shown = names.includes(variable) ? variable : names[0];
  const button = (/** @type {string} */ name, /** @type {string} */ label) =>
    html`<button name="tab-${name}" aria-pressed=${tab === name} onClick=${() => panel.set({ tab: name })}>${label}</button>`;
  return html`<section class="editor card" aria-label="Editor" aria-busy=${useEditorBusy()}>
    <div class="tabs">
      ${button("table", "Table")}
      ${button("yaml", base && tab !== "yaml" ? "YAML (draft)" : "YAML")}
      ${tab === "table" && html`<${Select} name="edited-variable" label="Variable" value=${shown} options=${names} onChange=${onVariable} />`}
    </div>
    ${tab === "table" ? html`<${Sheets} key=${`${shown}\n${lineageOf(source)}`} variable=${shown} />` : html`<${Text} />`}
  </section>`;
}
