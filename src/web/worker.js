// Runs after a module's bindings. The first message is the compiled module. Every other one is a request, or a part
// of the app. Whatever is thrown reaches the page as an error event, and the page discards this worker.
self.onmessage = ({ data: module }) => {
  const app = wasm_bindgen.initSync({ module });
  self.onmessage = ({ data }) => {
    if (data.part) {
      new WebAssembly.Instance(data.part, { app });
      wasm_bindgen.part_has_arrived(data.name);
      return;
    }
    const reply = wasm_bindgen.answer(data);
    self.postMessage(reply, { transfer: [reply.buffer] });
  };
};
