// Runs after a module's bindings. The first message is the compiled module. Every other one is a request, or the rest
// of the app. Whatever is thrown reaches the page as an error event, and the page discards this worker.
self.onmessage = ({ data: module }) => {
  const primary = wasm_bindgen.initSync({ module });
  self.onmessage = ({ data }) => {
    if (data instanceof WebAssembly.Module) {
      new WebAssembly.Instance(data, { primary });
      wasm_bindgen.rest_has_arrived();
      return;
    }
    const reply = wasm_bindgen.answer(data);
    self.postMessage(reply, { transfer: [reply.buffer] });
  };
};
