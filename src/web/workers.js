// Classic workers made from blobs: module workers fail on file://, and workers loaded by URL escape the page's policy.

/** A worker that starts when first asked, answers in order, and starts afresh after a crash. */
/* exported DisposableWorker */
class DisposableWorker {
  /** @param {string} bindings wasm-bindgen's script for the module @param {WebAssembly.Module} module */
  constructor(bindings, module) {
    const source = [bindings, "\n", document.getElementById("worker")?.textContent ?? ""];
    this.script = new Blob(source, { type: "text/javascript" });
    /** The module, and then its parts. @type {(WebAssembly.Module | NamedPart)[]} */
    this.modules = [module];
    /** @type {Worker | undefined} */
    this.worker = undefined;
    /** @type {{ resolve: (reply: Uint8Array) => void, reject: () => void, watchdog: number }[]} */
    this.waiting = [];
  }

  start() {
    const url = URL.createObjectURL(this.script);
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    worker.onerror = (event) => {
      event.preventDefault();
      this.discard();
    };
    worker.onmessage = ({ data }) => {
      const request = this.waiting.shift();
      clearTimeout(request?.watchdog);
      request?.resolve(data);
    };
    for (const module of this.modules) worker.postMessage(module);
    return worker;
  }

  /** @param {NamedPart} part */
  addPart(part) {
    this.modules.push(part);
    this.worker?.postMessage(part);
  }

  /** @param {Uint8Array} request @returns {Promise<Uint8Array>} */
  send(request) {
    // A worker that runs out of memory can die without a word. No step takes anywhere near this long.
    const SILENCE_MS = 60_000;
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject, watchdog: window.setTimeout(() => this.discard(), SILENCE_MS) });
      this.worker ??= this.start();
      this.worker.postMessage(request, [request.buffer]);
    });
  }

  /** A step that cannot pause, such as a large SVD, is ended with its worker. Whoever waits gets an empty reply. */
  interrupt() {
    const GRACE_MS = 40;
    const [running] = this.waiting;
    window.setTimeout(() => {
      if (!running || this.waiting[0] !== running) return;
      for (const request of this.waiting) request.resolve(new Uint8Array());
      this.discard();
    }, GRACE_MS);
  }

  discard() {
    this.worker?.terminate();
    this.worker = undefined;
    for (const request of this.waiting.splice(0)) {
      clearTimeout(request.watchdog);
      request.reject();
    }
  }
}
