// Makes the app's two wasm modules of wasm-bindgen's one: see src/later.rs.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FEATURES = ["bulk-memory", "multivalue", "mutable-globals", "nontrapping-float-to-int", "reference-types", "sign-ext", "simd"].map((name) => `--enable-${name}`);
const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0");

/** A draft stays whole, and so does a build without Binaryen. @param {Buffer} whole */
export function modules(whole) {
  if (process.env.TRUNK_PROFILE !== "release" || spawnSync("wasm-split", ["--version"]).error) {
    console.warn("The app's wasm is left whole and unoptimised.");
    return { "app.wasm": whole, "rest.wasm": EMPTY_MODULE };
  }
  const { target_directory } = JSON.parse(execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { encoding: "utf8" }));
  const linked = join(target_directory, "wasm32-unknown-unknown/release/estimator-lab.wasm");
  const folder = mkdtempSync(join(tmpdir(), "estimator-lab-"));
  const [bound, first, rest] = ["bound", "first", "rest"].map((name) => join(folder, `${name}.wasm`));
  writeFileSync(bound, whole);
  execFileSync("cargo", ["run", "--locked", "--quiet", "--package=splitter", "--", linked, bound, first, rest, ...FEATURES], { stdio: "inherit" });

  /** @param {string} path @param {string[]} passes */
  function optimised(path, ...passes) {
    execFileSync("wasm-opt", [path, "-o", path, ...passes, ...FEATURES], { stdio: "inherit" });
    return readFileSync(path);
  }
  // These two passes make the first module shorter, but longer once it is gzipped.
  const skipped = ["inlining-optimizing", "memory-packing"].map((pass) => `--skip-pass=${pass}`);
  const made = { "app.wasm": optimised(first, "-Os", ...skipped), "rest.wasm": optimised(rest, "-O2") };
  rmSync(folder, { recursive: true });
  return made;
}
