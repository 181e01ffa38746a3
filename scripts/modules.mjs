// Splits wasm-bindgen's one module into the app and its parts: see src/part.rs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** By their file names. @param {Buffer} whole */
export function modules(whole) {
  const { target_directory } = JSON.parse(execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { encoding: "utf8" }));
  const profile = process.env.TRUNK_PROFILE === "release" ? "release" : "draft";
  const linked = join(target_directory, "wasm32-unknown-unknown", profile, "estimator-lab.wasm");
  const folder = mkdtempSync(join(tmpdir(), "estimator-lab-"));
  const bound = join(folder, "bound");
  writeFileSync(bound, whole);
  execFileSync("cargo", ["run", "--locked", "--quiet", "--package=splitter", "--", linked, bound, folder], { stdio: "inherit" });
  const names = readdirSync(folder).filter((name) => name.endsWith(".wasm")).sort();
  const made = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
  rmSync(folder, { recursive: true });
  return made;
}
