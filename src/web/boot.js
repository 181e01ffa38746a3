// Starts the page, and gives it what is simpler to say in JavaScript. src/ui/host.rs is the other end.
(() => {
  /** @type {{ version: string, isSingleFile: boolean, sources: Record<string, string>, parts: string[] }} */
  const { isSingleFile, sources, parts } = JSON.parse(document.getElementById("manifest")?.textContent ?? "");

  /** The one way to anything that loads later. @param {string} name */
  async function load(name) {
    const response = await fetch(sources[name]);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    return isSingleFile ? new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))) : response;
  }

  /** @param {string} name */
  const loadText = async (name) => (await load(name)).text();

  /** The type is set here, since not every server knows it. @param {string} name */
  const compile = async (name) =>
    WebAssembly.compileStreaming(new Response((await load(name)).body, { headers: { "content-type": "application/wasm" } }));

  /** @param {number} milliseconds */
  const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

  /** @param {string} name @param {Blob} blob */
  function download(name, blob) {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** A number that is not finite becomes null. @param {Float64Array} numbers */
  function asInJson(numbers) {
    const list = new Array(numbers.length);
    for (let at = 0; at < list.length; at++) list[at] = Number.isFinite(numbers[at]) ? numbers[at] : null;
    return list;
  }

  /** Where the user's files were probably saved. Browsers everywhere list American English, so it comes last. */
  function region() {
    const regions = navigator.languages.map((language) => new Intl.Locale(language).maximize().region);
    return regions.find((region) => region && region !== "US")?.toLowerCase() ?? "us";
  }

  /** A guess, so that they are fetched beside the app. Any other part is fetched when it is first needed. */
  function partsForLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    const lab = link.get("lab") ?? "density";
    const source = link.has("table") ? "own" : (link.get("data") ?? (lab === "quantile" ? "engel" : "generated"));
    const ofSource = source === "own" ? "tables" : source !== "generated" && "examples";
    const hasScreen = ["lesson", "mode"].some((key) => link.has(key));
    const wanted = [lab, ofSource, link.get("problem")?.startsWith("picture") && "pictures", link.has("by") && "groups", hasScreen && "screens"];
    return parts.filter((name) => isSingleFile || wanted.includes(name.toLowerCase()));
  }

  async function start() {
    /** The part's file is fetched once, unless that fails. @type {Map<string, Promise<WebAssembly.Module>>} */
    const fetched = new Map();
    /** @param {string} name */
    function fetchPart(name) {
      const module = fetched.get(name) ?? compile(`${name}.wasm`);
      fetched.set(name, module);
      module.catch(() => fetched.delete(name));
      return module;
    }
    const firstParts = partsForLink();
    const core = compile("app.wasm");
    firstParts.forEach(fetchPart);
    const module = await core;
    const bindings = document.getElementById("bindings")?.textContent ?? "";
    const workers = Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, 8) }, () => new DisposableWorker(bindings, module));
    workers[0].worker = workers[0].start();
    /** @type {[string, WebAssembly.Module] | undefined} */
    let reader;
    const app = await wasm_bindgen({ module_or_path: module });

    let hasFailed = false;
    /** It tries until it succeeds, so whatever waits for a part is never lost. @param {string} name @returns {Promise<void>} */
    async function addPart(name) {
      const part = await fetchPart(name).catch(() => undefined);
      hasFailed = !part;
      if (!part) return sleep(2000).then(() => addPart(name));
      await WebAssembly.instantiate(part, { app });
      for (const worker of workers) worker.addPart({ name, part });
      wasm_bindgen.part_has_arrived(name);
    }
    /** @type {Record<string, Promise<void>>} */
    const arrivals = {};
    /** @param {string} name */
    const loadPart = (name) => (arrivals[name] ??= addPart(name));

    const firstArrivals = Promise.all(firstParts.map(loadPart));
    document.getElementById("loading")?.remove();
    wasm_bindgen.start_page({
      ...store,
      ...pictures,
      isSingleFile,
      workers: workers.length,
      loadText,
      /** @param {string} name */
      waitForPart: (name) => Promise.race([loadPart(name), sleep(200)]).then(() => hasFailed),
      /** @param {number} index @param {Uint8Array} request */
      send: (index, request) => workers[index].send(request),
      interrupt: () => workers.forEach((worker) => worker.interrupt()),
      async loadReader() {
        reader ??= await Promise.all([loadText("reader.js"), compile("reader.wasm")]);
        return reader;
      },
      /**
       * Each file gets a worker of its own, so that its memory is freed.
       * @param {[string, WebAssembly.Module]} program @param {Blob | Uint8Array<ArrayBuffer>} file
       */
      async readFile(program, file) {
        const bytes = new Uint8Array(await new Blob([`${region()}\n`, file]).arrayBuffer());
        const worker = new DisposableWorker(...program);
        return worker.send(bytes).finally(() => worker.discard());
      },
      /** @param {string} name @param {string} type @param {string | Uint8Array<ArrayBuffer>} content */
      save: (name, type, content) => download(name, new Blob([content], { type })),
      /** @param {string} name @param {HTMLCanvasElement} canvas */
      saveCanvas: (name, canvas) => canvas.toBlob((blob) => blob && download(name, blob)),
      async saveApp() {
        const response = await fetch("estimator-lab.html");
        if (!response.ok) throw new Error(`estimator-lab.html: ${response.status}`);
        download("estimator-lab.html", await response.blob());
      },
      /** @param {string} content */
      copy: async (content) => navigator.clipboard.writeText(content),
      /** Safari wants the item made at once, during the click. @param {HTMLCanvasElement} canvas */
      async copyCanvas(canvas) {
        const image = new Promise((resolve) => canvas.toBlob(resolve));
        await navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
      },
      /** Where full screen is refused, presenting still fills the window. @param {boolean} on */
      fullScreen(on) {
        if (on) document.documentElement.requestFullscreen?.().catch(() => {});
        else if (document.fullscreenElement) document.exitFullscreen();
      },
    });
    // Later, so that fetching and storing the rest of the app does not compete with the first figure.
    const keepOffline = () => navigator.serviceWorker?.register("service-worker.js");
    const loadAll = () => Promise.all(parts.map(loadPart));
    if (!isSingleFile) firstArrivals.then(() => sleep(1000)).then(loadAll).then(keepOffline).catch(() => {});
  }

  const started = start();
  started.catch((error) => {
    const text = `Estimator Lab could not start. Check the connection and reload, or try a current browser. 无法启动，请检查网络后刷新，或换用新版浏览器。 (${error})`;
    document.getElementById("loading")?.replaceChildren(text);
  });
  globalThis.estimatorLab = {
    async run(link, data) {
      await started;
      const [json, ...curves] = await wasm_bindgen.run(String(link ?? ""), data);
      const results = JSON.parse(json);
      for (const [name, x, y] of curves) results.curves[name] = { x: asInJson(x), y: asInJson(y) };
      return results;
    },
  };
})();
