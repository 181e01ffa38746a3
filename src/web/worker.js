// Runs after a module's bindings. The first message is the compiled module, and every other one a request.
// Whatever is thrown reaches the page as an error event, and the page discards this worker.
self.onmessage = ({ data: module }) => {
  wasm_bindgen.initSync({ module });
  self.onmessage = ({ data }) => {
    const reply = wasm_bindgen.answer(data);
    self.postMessage(reply, { transfer: [reply.buffer] });
  };
};
