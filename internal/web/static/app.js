// The page: a bar of tabs over one view at a time.
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { connect, server } from "./core/api.js";
import { html } from "./core/html.js";
import { follow, linked } from "./core/link.js";
import { look, restoreLook, setLook } from "./core/look.js";
import { notice, report, restore } from "./core/store.js";
import { place, work } from "./core/workspace.js";
import { Whole } from "./ui/controls.js";
import { Problem } from "./ui/messages.js";
import * as audit from "./views/audit/view.js";
import * as learning from "./views/learning/view.js";
import * as model from "./views/model/view.js";
import * as network from "./views/network/view.js";
import * as reading from "./views/reading/view.js";
import { Tour, TourButton } from "./views/tour/tour.js";

/** Each view has a title, the slices that a link to it holds, and a component. */
const views = new Map(Object.entries({ model, network, reading, learning, audit }));

function Header() {
  const [{ view, seed }, { dark, large }] = [place.use(), look.use()];
  return html`<header>
    <h1><img src="icon.svg" alt="" />settle</h1>
    <nav aria-label="Views">
      ${[...views].map(([name, { title }]) => html`
        <button name="view-${name}" aria-current=${name === view ? "page" : undefined} onClick=${() => place.set({ view: name })}>${title}</button>`)}
    </nav>
    <${Whole} name="seed" label="Seed" value=${seed} onChange=${(/** @type {number} */ seed) => place.set({ seed })} />
    <${TourButton} />
    <button name="large" aria-pressed=${large} title="Larger text, for a projector" onClick=${() => setLook({ large: !large })}>Large</button>
    <button name="dark" aria-pressed=${dark} onClick=${() => setLook({ dark: !dark })}>Dark</button>
  </header>`;
}

/** A view that cannot be drawn, as after a mangled link, must not take the others with it. @param {{name: string}} props */
function Shown({ name }) {
  const [error, retry] = useErrorBoundary((error) => console.error(error));
  if (!error) return html`<${views.get(name)?.View} />`;
  const reset = () => {
    follow(`view=${name}`);
    retry();
  };
  return html`<main class="empty"><${Problem} error=${error} /><button onClick=${reset}>Start this view afresh</button></main>`;
}

function App() {
  const { view } = place.use();
  return html`
    <${Header} />
    <${Problem} error=${notice.use().problem} onClose=${() => notice.set({ problem: null })} />
    <${Tour} />
    <${Shown} key=${view} name=${view} />`;
}

/** Follows a link once, and then drops it, so that a reload keeps what was done since. */
function followAddress() {
  const { hash, pathname } = location;
  history.replaceState(null, "", pathname);
  try {
    if (hash) follow(hash);
  } catch (error) {
    report(error);
  }
}

for (const [name, view] of views) linked.set(name, view.linked);
// Left to itself, the browser would leave the page to show a dropped file.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (e) => /** @type {DragEvent} */ (e).dataTransfer?.types.includes("Files") && e.preventDefault());
}
addEventListener("hashchange", followAddress);

const [restored] = await Promise.all([restore(), Promise.resolve().then(restoreLook).catch(report), connect().catch(report)]);
if (!restored && server.start) work.set({ source: server.start });
followAddress();
document.body.replaceChildren();
render(html`<${App} />`, document.body);
