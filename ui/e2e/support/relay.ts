import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline, type Duplex } from "node:stream";
import { listenOnLoopback } from "./loopback";

export interface Relay {
  url: string;
  cut: () => void;
  restore: () => void;
  stop: () => void;
}

/** A reverse proxy before a node. Cutting it loses the node for one wallet, and for no other. */
export async function startRelay(node: string): Promise<Relay> {
  const { host, hostname, port } = new URL(node);
  const clients = new Set<Duplex>();
  let isCut = false;

  const server = createServer().on("upgrade", (request, client: Duplex) => {
    if (isCut) {
      client.destroy();
      return;
    }
    const upstream = connect(Number(port), hostname);
    const headers = Object.entries({ ...request.headers, host });
    const head = headers.map(([name, value]) => `${name}: ${String(value)}\r\n`).join("");
    upstream.write(`GET / HTTP/1.1\r\n${head}\r\n`);
    clients.add(client);
    pipeline(client, upstream, client, () => clients.delete(client));
  });

  function cut() {
    isCut = true;
    for (const client of clients) client.destroy();
  }

  return {
    url: `ws://127.0.0.1:${await listenOnLoopback(server)}`,
    cut,
    restore: () => (isCut = false),
    stop() {
      cut();
      server.close();
    },
  };
}
