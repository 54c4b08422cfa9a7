// Starts the Go program and lends it the three things that it needs of a worker: see internal/app/wasm.

import type { Bytes, FromWorker, ToWorker } from "./protocol";

type Listener = (json: string, blobs: Bytes[][]) => void;

declare const importScripts: (url: string) => void;
declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };

const reservedPages = (192 << 20) >> 16;

const listening = new Promise<Listener>((listen) => {
  const channel = new MessageChannel();
  Object.assign(globalThis, {
    debatchHost: {
      listen,
      post: (json: string, blobs: Bytes[]) => post({ json, blobs }, blobs),
      // Unlike a timer, a message to ourselves lets the page's messages in with no added delay.
      pause: (resume: () => void) => {
        channel.port1.onmessage = resume;
        channel.port2.postMessage(null);
      },
    },
  });
});

function post(message: FromWorker, blobs: Bytes[] = []): void {
  postMessage(message, { transfer: blobs.map((blob) => blob.buffer) });
}

async function take(message: ToWorker): Promise<void> {
  if ("requests" in message) {
    const { requests } = message;
    (await listening)(
      JSON.stringify(requests.map(({ serial, action }) => ({ serial, ...action }))),
      requests.map(({ blobs }) => blobs),
    );
    return;
  }
  importScripts(message.wasmExec);
  const go = new Go();
  const instance = await WebAssembly.instantiate(message.module, go.importObject);
  // Go grows its memory in small steps, each of which sets off the browser's collector. Untouched pages cost nothing.
  (instance.exports.mem as WebAssembly.Memory).grow(reservedPages);
  await go.run(instance);
  throw new Error("it ran out of memory or met a fault");
}

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  take(event.data).catch((error: Error) => post({ failure: error.message }));
});
