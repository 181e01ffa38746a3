import js from "@eslint/js";
import globals from "globals";

const fromBuild = { wasm_bindgen: "readonly", estimatorLab: "readonly", RELEASE: "readonly" };

export default [
  { ignores: ["dist", "target", "tests/browser/results"] },
  js.configs.recommended,
  // Tests and benchmarks run in Node, and send functions to the page.
  { languageOptions: { globals: { ...globals.browser, ...fromBuild } } },
  { ignores: ["src/web/**"], languageOptions: { globals: globals.node } },
  { files: ["src/web/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["src/web/boot.js"], languageOptions: { globals: { store: "readonly", pictures: "readonly", DisposableWorker: "readonly" } } },
];
