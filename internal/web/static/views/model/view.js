import { useMemo } from "preact/hooks";
import { useCall } from "../../core/call.js";
import { commandLine, observations } from "../../core/command.js";
import { nameOf, stemOf } from "../../core/files.js";
import { html } from "../../core/html.js";
import { place, useOutline, work } from "../../core/workspace.js";
import { exportsOf, Footer } from "../../ui/footer.js";
import { useLayout } from "../../ui/layout.js";
import { Badge, Problem } from "../../ui/messages.js";
import { ModelPicker } from "../../ui/source.js";
import { boundsOf, Stage } from "../../ui/stage.js";
import { Trace } from "../../ui/trace.js";

export const title = "Model";
export const linked = [work];

export function View() {
  const [{ source, evidence }, { seed }, outline] = [work.use(), place.use(), useOutline().result];
  const body = { model: source, evidence, seed };
  const run = useCall("infer", body);
  const shape = useMemo(() => outline && { ...outline, boxes: outline.variables.map(() => ({ width: 120, height: 50 })) }, [outline]);
  const centres = useLayout(shape);
  return html`
    <main aria-busy=${run.busy || !centres}>
      <div class="toolbar"><${ModelPicker} /><${Badge} tone=${run.busy ? "busy" : "good"}>Settled<//></div>
      <${Problem} error=${run.error} />
      ${shape && centres && html`<${Stage} label="The model" bounds=${boundsOf(centres, shape.boxes)}>
        ${centres.map(({ x, y }, i) => html`<text x=${x} y=${y}>${shape.variables[i].name}</text>`)}<//>`}
      <div class="card"><${Trace} x=${[1, 2, 3]} lines=${[{ name: "a", values: [1, 3, 2] }]} xLabel="sweeps" yLabel="goodness" /></div>
    </main>
    <${Footer} command=${commandLine(["infer", nameOf(source)], { e: observations(evidence), seed })} exports=${exportsOf("infer", body, stemOf(source))} />`;
}
