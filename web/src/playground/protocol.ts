// What the page and the worker say to each other. messages.ts is generated from the worker's own types.
// Offsets in text count UTF-16 units, as the editors do. Bytes travel beside the JSON, as numbered blobs.

import type { Action } from "./messages";

export type * from "./messages";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file's bytes. Those of a large one are a Blob, which only the worker reads. */
export type Data = Bytes | Blob;

export const sizeOf = (data: Data) => (data instanceof Blob ? data.size : data.length);

export interface Request {
  serial: number;
  action: Action;
  blobs: Data[];
}

export type ToWorker = { module: WebAssembly.Module; wasmExec: string } | { requests: Request[] };

export type FromWorker = { json: string; blobs: Data[] } | { failure: string };
