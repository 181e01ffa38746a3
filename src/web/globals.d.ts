// What the build and wasm-bindgen put in scope, and the page's public interface.

declare const RELEASE: { version: string; files: string[] };

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  initSync(options: { module: WebAssembly.Module }): WebAssembly.Exports;
  answer(request: Uint8Array): Uint8Array<ArrayBuffer>;
  start_page(host: object): void;
  part_has_arrived(name: string): void;
  run(link: string, data: unknown): Promise<[string, ...[string, Float64Array, Float64Array][]]>;
};

interface NamedPart {
  name: string;
  part: WebAssembly.Module;
}

interface Results {
  values: Record<string, number | null>;
  curves: Record<string, { x: number[]; y: (number | null)[] }>;
  notices: { code: string; text: string }[];
  /** In place of the rest, when the scene cannot run. */
  error?: { code: string; text: string };
}

declare var estimatorLab: { run(link: string, data?: string | Uint8Array | Blob): Promise<Results> };
