// Serving the built site to a browser, for the tests and the benchmark.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const dist = fileURLToPath(new URL("../dist", import.meta.url));

export const launchOptions = {
  executablePath: process.env.CHROMIUM,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu"],
};

/**
 * Serves a folder on loopback, and under a sub-path, as GitHub Pages does.
 * @param {string} folder
 * @param {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse, proceed: () => void) => void} intercept
 *   sees each request first, to play a host that misbehaves
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve(folder = dist, intercept = (_request, _response, proceed) => proceed()) {
  const PATH = "/course/lab";
  const files = sirv(folder, { dev: true, gzip: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${PATH}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(PATH.length);
    return intercept(request, response, () => files(request, response));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = async () => {
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
  };
  return { url: `http://127.0.0.1:${port}${PATH}/`, close };
}
