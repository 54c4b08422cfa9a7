// Starts the Go program and lends it what it needs of a worker: see internal/app/wasm.

import { type Bytes, type Data, type FromWorker, sizeOf, type ToWorker } from "./protocol";

type Listener = (json: string, blobs: Data[][]) => void;

declare const importScripts: (url: string) => void;
declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };

const reservedPages = (192 << 20) >> 16;
const unreadable = "one could not be read to its end. It may have been changed, moved or locked meanwhile";

/** Go's memory, once the program has started. */
let memory: WebAssembly.Memory;

const listening = new Promise<Listener>((listen) => {
  const channel = new MessageChannel();
  Object.assign(globalThis, {
    debatchHost: {
      listen,
      post: (json: string, blobs: Data[]) => post({ json, blobs }, blobs),
      sizeOf,
      read,
      blobAt: (address: number, size: number) => new Blob([new Uint8Array(memory.buffer, address, size)]),
      // Unlike a timer, a message to ourselves lets the page's messages in with no added delay.
      pause: (resume: () => void) => {
        channel.port1.onmessage = resume;
        channel.port2.postMessage(null);
      },
    },
  });
});

function post(message: FromWorker, blobs: Data[] = []): void {
  postMessage(message, { transfer: blobs.flatMap((blob) => (blob instanceof Blob ? [] : blob.buffer)) });
}

/** Lends the start of some data a chunk at a time, and then says why it could not be read, or "". */
async function read(
  data: Data,
  size: number,
  lend: (chunk: Bytes, at: number) => void,
  end: (failure: string) => void,
) {
  if (!(data instanceof Blob)) {
    lend(data, 0);
    return end("");
  }
  let at = 0;
  try {
    const chunks = data.slice(0, size).stream().getReader();
    while (at < size) {
      const { value: chunk } = await chunks.read();
      if (!chunk) break;
      lend(chunk, at);
      at += chunk.length;
      release(chunk);
    }
  } catch {
    // Whatever the cause, Chromium says only "network error".
  }
  end(at < size ? unreadable : "");
}

/** Frees an array now, by sending it where nothing listens. It would otherwise wait for Go's collector and the browser's. */
function release({ buffer }: Bytes): void {
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(null, [buffer]);
  port1.close();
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
  memory = instance.exports.mem as WebAssembly.Memory;
  // Go grows its memory in small steps, each of which sets off the browser's collector. Untouched pages cost nothing.
  memory.grow(reservedPages);
  await go.run(instance);
  throw new Error("it ran out of memory or met a fault");
}

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  take(event.data).catch((error: Error) => post({ failure: error.message }));
});
