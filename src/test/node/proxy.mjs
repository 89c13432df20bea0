// A reverse proxy on loopback, which sends each request to the next of its servers.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";

// A client of the proxy is made to look like a client of `address`. Any other Host or Origin passes unchanged.
// With `tls`, it ends TLS, and its servers see plain HTTP.
export async function startProxy({ servers, address, headers: added = {}, tls }) {
  const answers = [];
  let turn = 0;
  const forward = (incoming, outgoing) => {
    const server = servers[turn++ % servers.length];
    const headers = { ...incoming.headers, ...added };
    if (headers.host === url.host) headers.host = new URL(address).host;
    if (headers.origin === url.origin) headers.origin = new URL(address).origin;
    const forwarded = request(server + incoming.url, { method: incoming.method, headers }, (answer) => {
      answers.push({ server, method: incoming.method, path: incoming.url, status: answer.statusCode });
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    forwarded.on("error", (error) => outgoing.destroy(error));
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  };
  const proxy = tls ? createTlsServer(tls, forward) : createServer(forward);
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = new URL(`${tls ? "https" : "http"}://127.0.0.1:${proxy.address().port}`);
  return { origin: url.origin, answers, close: () => proxy.close().closeAllConnections() };
}
