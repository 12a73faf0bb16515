import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline, type Duplex } from "node:stream";
import { frameReader } from "./frames";
import { listenOnLoopback } from "./loopback";

export interface Relay {
  url: string;
  cut: () => void;
  /** Cuts as the wallet next submits a call, which the node then never gets. */
  cutAtSubmission: () => Promise<void>;
  restore: () => void;
  stop: () => void;
}

/** A reverse proxy before a node. Cutting it loses the node for one wallet, and for no other. */
export async function startRelay(node: string): Promise<Relay> {
  const { host, hostname, port } = new URL(node);
  const clients = new Set<Duplex>();
  let isCut = false;
  let onSubmission: (() => void) | undefined;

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
    pipeline(client, untilCut, upstream, client, () => clients.delete(client));
  });

  async function* untilCut(chunks: AsyncIterable<Buffer>) {
    const framesOf = frameReader();
    for await (const chunk of chunks) {
      for (const { bytes, text } of framesOf(chunk)) {
        if (text.includes("author_submitExtrinsic")) onSubmission?.();
        if (isCut) return;
        yield bytes;
      }
    }
  }

  function cut() {
    onSubmission = undefined;
    isCut = true;
    for (const client of clients) client.destroy();
  }

  return {
    url: `ws://127.0.0.1:${await listenOnLoopback(server)}`,
    cut,
    cutAtSubmission: () =>
      new Promise((resolve) => {
        onSubmission = () => {
          cut();
          resolve();
        };
      }),
    restore: () => (isCut = false),
    stop() {
      cut();
      server.close();
    },
  };
}
