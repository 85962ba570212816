import { html } from "../../core/html.js";

export const title = "Network";
/** @type {import("../../core/store.js").Slice<any>[]} */
export const linked = [];
export const View = () => html`<main></main>`;
