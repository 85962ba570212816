// The libraries that load as plain scripts.
declare const uPlot: typeof import("uplot");
declare const dagre: typeof import("@dagrejs/dagre");
declare const d3: typeof import("d3-force");
declare function importScripts(...urls: string[]): void;
