// Trunk's last step: turns its output into the site, its service worker and the single-file page.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { modules } from "./modules.mjs";

const staging = process.env.TRUNK_STAGING_DIR ?? "dist";

/** @param {string} path */
const text = (path) => readFileSync(path, "utf8");

/** @param {string | Buffer} content @param {"hex" | "base64"} encoding */
const digest = (content, encoding) => createHash("sha256").update(content).digest(encoding);

/** Reads one of Trunk's files and removes it. @param {string} name */
function take(name) {
  const content = readFileSync(join(staging, name));
  rmSync(join(staging, name));
  return content;
}

/** A folder's files in the order of their names. @param {string} folder */
const listed = (folder) => readdirSync(folder).sort();

/** The bindings without their doc comments and indentation, which are most of their size. @param {string} name */
const bindings = (name) => take(name).toString().replace(/^\s*\/\*\*[^]*?\*\/\n|^ +/gm, "");

/** Each id with its file's text. The page reads them one by one, so that a fault in one harms no other. */
const lessons = listed("assets/lessons").map((name) => [name.replace(/^\d+-|\.json$/g, ""), text(join("assets/lessons", name))]);

// The crate that reads R files brings a script for reading streams, which nothing here imports.
rmSync(join(staging, "snippets"), { recursive: true, force: true });

const split = modules(take("estimator-lab_bg.wasm"));
const parts = Object.keys(split).map((name) => name.replace(".wasm", "")).filter((name) => name !== "app");

/** What the page fetches when it needs it. @type {Record<string, Buffer>} */
const assets = {
  ...split,
  "reader.wasm": take("reader_bg.wasm"),
  "reader.js": Buffer.from(bindings("reader.js")),
  "lessons.json": Buffer.from(JSON.stringify(lessons)),
  "zh.json": readFileSync("assets/languages/zh.json"),
};
const template = take("index.html").toString();
const style = listed("style").map((name) => text(join("style", name))).join("");
const scripts = { bindings: bindings("estimator-lab.js"), boot: ["store.js", "pictures.js", "workers.js", "boot.js"].map((name) => text(join("src/web", name))).join("") };
const version = digest(Buffer.concat([...Object.values(assets), Buffer.from(template + style + scripts.boot + text("src/web/worker.js"))]), "hex").slice(0, 12);

/** @param {Record<string, string>} sources where each asset is @param {boolean} isSingleFile */
function page(sources, isSingleFile) {
  /** @param {string} content */
  const allowed = (content) => `'sha256-${digest(content, "base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${Object.values(scripts).map(allowed).join(" ")} 'wasm-unsafe-eval'`,
    `style-src ${allowed(style)}`,
    `connect-src ${isSingleFile ? "data:" : "'self'"}`,
    `worker-src blob:${isSingleFile ? "" : " 'self'"}`,
    "img-src data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  /** @type {Record<string, string>} */
  const slots = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`,
    head: `<style>${style}</style>`,
    scripts: [
      `<script type="application/json" id="manifest">${JSON.stringify({ version, isSingleFile, sources, parts })}</script>`,
      `<script type="text/plain" id="worker">${text("src/web/worker.js")}</script>`,
      ...Object.entries(scripts).map(([id, source]) => `<script id="${id}">${source}</script>`),
    ].join("\n"),
  };
  return template.replace(/<!-- (\w+) -->/g, (_, name) => slots[name]);
}

/** @param {(name: string, content: Buffer) => string} place */
const placed = (place) => Object.fromEntries(Object.entries(assets).map(([name, content]) => [name, place(name, content)]));

const files = placed((name, content) => {
  const hashed = name.replace(".", `-${digest(content, "hex").slice(0, 12)}.`);
  writeFileSync(join(staging, hashed), content);
  return hashed;
});
const embedded = placed((_, content) => `data:application/gzip;base64,${gzipSync(content).toString("base64")}`);
writeFileSync(join(staging, "index.html"), page(files, false));
writeFileSync(join(staging, "estimator-lab.html"), page(embedded, true));
writeFileSync(
  join(staging, "service-worker.js"),
  `const RELEASE = ${JSON.stringify({ version, files: Object.values(files) })};\n${text("src/web/service-worker.js")}`,
);
