import htm from "htm";
import { h } from "preact";

/** Makes elements from a template. What is put into it is always text, never markup. */
export const html = htm.bind(/** @type {(type: any, props: any, ...children: any[]) => import("preact").VNode} */ (h));
