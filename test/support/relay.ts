import { once } from "node:events";
import { connect, createServer } from "node:net";
import { PassThrough } from "node:stream";
import { atEnd } from "./store.ts";

/** A TCP relay to the server at `target`, which a test can hold up or cut off. `url` is `target` through it. */
export async function startRelay(target: string) {
  const { hostname, port } = new URL(target);
  const sockets = new Set();
  let gate = Promise.resolve();
  const server = createServer(async (client) => {
    const track = (socket) => sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    track(client);
    // Read from the start, since only then does a socket notice that its peer has left.
    const sent = client.pipe(new PassThrough());
    await gate;
    if (client.destroyed) return;
    const upstream = connect(Number(port), hostname);
    track(upstream);
    sent.pipe(upstream).pipe(client);
    client.on("close", () => upstream.destroy());
    upstream.on("error", () => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const ownPort = server.address().port;
  const relay = {
    url: Object.assign(new URL(target), { hostname: "127.0.0.1", port: ownPort }).href,
    /** How many sockets it holds. */
    get open() {
      return sockets.size;
    },
    /** New connections get no answer until the returned function is called. */
    hold() {
      let release: () => void;
      gate = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
    restore: () => once(server.listen(ownPort, "127.0.0.1"), "listening"),
  };
  atEnd(relay.cut);
  return relay;
}
