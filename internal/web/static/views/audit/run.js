// Runs an audit in two parts: its steps at once, and its slower curves when the sliders rest.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keyOf, useCall } from "../../core/call.js";

/** @typedef {import("./types.js").Audit} Audit */

const restMilliseconds = 200;

/** @param {{steps: object, curves: object} | null} requests */
export function useAudit(requests) {
  const [key, curvesKey] = [keyOf(requests?.steps ?? null), keyOf(requests?.curves ?? null)];
  const [halt, setHalt] = useState({ key: "", part: "" });
  const halted = halt.key === key ? halt.part : "";
  useLayoutEffect(() => setHalt({ key: "", part: "" }), [key]);

  /** @type {import("../../core/call.js").Call<Audit, never>} */
  const steps = useCall("audit", requests && halted !== "steps" ? requests.steps : null);
  const [due, setDue] = useState("");
  const scored = !steps.busy && !!steps.result;
  useLayoutEffect(() => {
    if (!scored) return;
    const timer = setTimeout(() => setDue(curvesKey), restMilliseconds);
    return () => clearTimeout(timer);
  }, [scored, curvesKey]);

  const wanted = !halted && !!requests && !steps.error;
  /** @type {import("../../core/call.js").Call<Audit, never>} */
  const curves = useCall("audit", wanted && due === curvesKey ? requests.curves : null);
  const curvesBusy = wanted && (due !== curvesKey || curves.busy);
  const last = useRef(/** @type {Audit | null} */ (null));
  if (!curvesBusy) last.current = curves.result;

  return {
    steps,
    curves: { busy: curvesBusy, result: last.current, error: curves.error, warnings: curves.warnings },
    busy: steps.busy || curvesBusy,
    halted,
    stop: () => setHalt({ key, part: steps.busy ? "steps" : "curves" }),
    resume: () => setHalt({ key: "", part: "" }),
  };
}
