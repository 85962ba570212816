import { useLayoutEffect, useState } from "preact/hooks";
import { html } from "../../core/html.js";
import { brief, complement, judge } from "./typed.js";

/** @typedef {{given: string[], values: string[], implied?: boolean}} SheetRow */
/** @typedef {{sheet: number, kind: import("./typed.js").Kind, of?: string, given: string[], columns: string[], first: number, rows: SheetRow[]}} Sheet */

/**
 * A row of numbers. What is typed is applied on leaving the cell, if the row is sound; otherwise it stays, flagged.
 * @param {{sheet: Sheet, row: SheetRow, index: number, busy: boolean, onEdit: (values: string[]) => Promise<void>}} props
 */
export function Row({ sheet, row, index, busy, onEdit }) {
  const [typed, setTyped] = useState(/** @type {{cells: string[], at?: number, sent?: boolean, refusal?: string} | null} */ (null));
  useLayoutEffect(() => {
    if (typed?.sent && !busy) setTyped(null);
  });
  const cells = typed?.cells ?? row.values;
  const verdict = typed ? judge(cells, sheet.kind) : {};
  const flaw = typed?.refusal ?? verdict.flaw;

  const input = (/** @type {number} */ at, /** @type {string} */ text) => {
    const next = cells.map((cell, i) => (i === at ? text : cell));
    if (sheet.kind === "conditional" && cells.length === 2) next[1 - at] = complement(text) ?? row.values[1 - at];
    setTyped({ cells: next, at });
  };
  const send = (/** @type {string[] | undefined} */ values) => {
    if (!values || typed?.sent) return;
    if (!busy && values.every((value, i) => value === row.values[i])) return setTyped(null);
    const sent = { cells: values, sent: true };
    onEdit(values).catch((error) => setTyped((now) => (now && now !== sent ? now : { cells: values, refusal: error.message })));
    setTyped(sent);
  };
  const key = (/** @type {KeyboardEvent} */ e) => {
    if (e.key === "Enter") send(verdict.values);
    if (e.key === "Escape" && typed) {
      e.stopPropagation();
      setTyped(null);
    }
  };

  const condition = sheet.of ? row.given.map((state, i) => `${sheet.given[i]}=${state}`) : row.given;
  const label = (/** @type {string} */ column) => [sheet.of ? `${sheet.of}=${column}` : column, ...condition].join(", ");
  const id = `${sheet.sheet}-${index}`;
  return html`
    <tr class=${flaw ? "flawed" : row.implied && !typed ? "implied" : ""}>
      ${row.given.map((state) => html`<th scope="row">${state}</th>`)}
      ${cells.map((cell, i) => html`<td>
        <input type="text" name="cell-${id}-${i}" autocomplete="off" spellcheck=${false} value=${typed?.at === i ? cell : brief(cell)} title=${cell}
          aria-label=${label(sheet.columns[i])} aria-invalid=${!!flaw} aria-describedby=${flaw && `flaw-${id}`}
          onInput=${(/** @type {{target: HTMLInputElement}} */ e) => input(i, e.target.value)}
          onFocus=${(/** @type {{target: HTMLInputElement}} */ e) => e.target.select()} onBlur=${() => send(verdict.values)} onKeyDown=${key} />
      </td>`)}
    </tr>
    ${flaw && html`<tr class="flaw"><td colspan=${row.given.length + cells.length}><div>
      <span id="flaw-${id}" role="status"><b>Not applied.</b> ${flaw}</span>
      ${verdict.rescaled && html`<button name="rescale" onClick=${() => send(verdict.rescaled)}>Rescale</button>`}
      <button name="revert" onClick=${() => setTyped(null)}>Revert</button>
    </div></td></tr>`}`;
}
