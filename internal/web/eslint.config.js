import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["static/lib"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, uPlot: "readonly", dagre: "readonly", d3: "readonly", importScripts: "readonly" } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      // Users' names must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
