// The page's side of the worker. Everything that the worker knows is also here, so it can be replaced at any time.

import { CatchUp } from "./catch-up";
import { piecesOf } from "./items";
import type { Action, Change, Data, EditAction, Embedding, Frame, FromWorker, Request, ToWorker } from "./protocol";

/** A workspace as the worker last confirmed it. */
export interface Contents {
  state: string;
  files: Map<string, Data>;
}

/** A frame, and the bytes that it refers to. */
export interface Answer {
  frame: Frame;
  blobs: Data[];
  /** The frame's markup, with what the worker has left out put back. */
  pieces?: string[];
}

export interface EngineOptions {
  /** The worker starts, and takes requests, while this is still downloading. */
  module: Promise<WebAssembly.Module>;
  worker: string;
  wasmExec: string;
  embedding: Embedding | undefined;
  /** Called before a frame replaces the workspace with another. */
  onLeave(): void;
  onFrame(answer: Answer): void;
  onSend(): void;
  onLost(reason: string): void;
}

/** A worker that is running reports its progress several times in this many milliseconds, unless it is stuck. */
const deafAfter = 4000;

export class Engine {
  contents: Contents = { state: "", files: new Map() };
  /** Requests that the worker has not yet confirmed. */
  private outbox: Request[] = [];
  private serial = 0;
  private worker: Worker;
  private failures = 0;
  private running = true;
  private lastHeard = Number.POSITIVE_INFINITY;
  /** Stands between the page and a worker that has yet to reach what the page shows. */
  private catchUp: CatchUp | undefined;

  constructor(private readonly options: EngineOptions) {
    this.worker = this.start();
  }

  send(action: Action, blobs: Data[] = []): void {
    const request = this.enqueue(action, blobs);
    // A script can hang where the worker hears nothing, and this edit may be its cure.
    if (action.name === "edit" && performance.now() - this.lastHeard > deafAfter && this.running) this.replace();
    else this.post([request]);
  }

  /** Opens saved work, with the edits that had been typed but not yet applied. */
  restore(contents: Contents, edits: EditAction[]): void {
    const [action, blobs] = restoring("open-saved", contents);
    this.post([this.enqueue(action, blobs), ...edits.map((edit) => this.enqueue(edit))]);
  }

  /** Takes answers that were rendered in advance as the worker's own. The worker will resume from where they end. */
  adopt(answers: Answer[]): void {
    const post = (requests: Request[]) => this.worker.postMessage({ requests } satisfies ToWorker);
    this.catchUp = new CatchUp(post, (held) => {
      this.catchUp = undefined;
      for (const answer of held) this.take(answer);
    });
    for (const answer of answers) this.take(answer);
    post([this.resumption()]);
  }

  /** Replaces the worker, whatever it is doing, with one that does not run the workspace until it is asked to. */
  stop(reason = ""): void {
    this.enqueue({ name: "stop", reason });
    this.replace();
  }

  private replace(): void {
    this.catchUp?.cancel();
    this.catchUp = undefined;
    this.worker.terminate();
    this.worker = this.start();
    this.lastHeard = performance.now();
    this.post([this.resumption(), ...this.outbox]);
  }

  private resumption(): Request {
    const [action, blobs] = restoring("resume", this.contents);
    return { serial: 0, action, blobs };
  }

  get status(): "loading" | "busy" | "ready" {
    if (this.catchUp || this.lastHeard === Number.POSITIVE_INFINITY) return "loading";
    return this.running || this.outbox.length > 0 ? "busy" : "ready";
  }

  get unconfirmed(): Action[] {
    return this.outbox.map(({ action }) => action);
  }

  get unconfirmedEdits(): EditAction[] {
    return this.unconfirmed.filter((action) => action.name === "edit");
  }

  private enqueue(action: Action, blobs: Data[] = []): Request {
    const request = { serial: ++this.serial, action, blobs };
    this.outbox.push(request);
    return request;
  }

  private post(requests: Request[]): void {
    if (this.catchUp) this.catchUp.add(requests);
    else this.worker.postMessage({ requests } satisfies ToWorker);
    this.options.onSend();
  }

  private start(): Worker {
    const { module, wasmExec, embedding } = this.options;
    const worker = new Worker(this.options.worker);
    let pieces: string[] = [];
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (worker !== this.worker) return;
      if ("failure" in data) return this.recover(data.failure);
      const frame = JSON.parse(data.json) as Frame;
      if (frame.html) pieces = piecesOf(frame.html, pieces);
      this.hear({ frame, blobs: data.blobs, pieces });
    };
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.worker) this.recover(event.message ?? "its script could not be loaded");
    };
    module.then(
      (module) => worker.postMessage({ module, wasmExec } satisfies ToWorker),
      (error: Error) => this.options.onLost(`it could not be loaded (${error.message})`),
    );
    if (embedding) {
      worker.postMessage({
        requests: [{ serial: 0, action: { name: "embed", embedding }, blobs: [] }],
      } satisfies ToWorker);
    }
    return worker;
  }

  private recover(reason: string): void {
    if (++this.failures > 2) {
      this.worker.terminate();
      this.options.onLost(reason);
      return;
    }
    // Any other request may be what brought the worker down.
    this.outbox = this.outbox.filter(({ action }) => action.name === "edit");
    this.stop(reason);
  }

  private hear(answer: Answer): void {
    if (this.catchUp) this.catchUp.hear(answer);
    else this.take(answer);
  }

  private take(answer: Answer): void {
    const { frame, blobs } = answer;
    if (frame.opened) {
      this.options.onLeave();
      this.contents = { state: "", files: new Map() };
    }
    this.running = frame.busy;
    this.lastHeard = performance.now();
    if (frame.html && !frame.busy) this.failures = 0;
    this.outbox = this.outbox.filter(({ serial }) => serial > frame.ack);
    this.contents.state = frame.state;
    for (const change of frame.changes ?? []) apply(this.contents.files, change, blobs);
    this.options.onFrame(answer);
  }
}

function restoring(name: "open-saved" | "resume", { state, files }: Contents): [Action, Data[]] {
  return [{ name, state, files: [...files.keys()] }, [...files.values()]];
}

/** Data is replaced and never changed, so its identity tells whether a file is still as it was saved. */
function apply(files: Map<string, Data>, { file, from, to, blob }: Change, blobs: Data[]): void {
  const insert = blob === undefined ? undefined : blobs[blob];
  const old = files.get(file);
  if (!insert) {
    files.delete(file);
  } else if (!old || to < 0) {
    files.set(file, insert);
  } else if (old instanceof Blob || insert instanceof Blob) {
    files.set(file, new Blob([old.slice(0, from), insert, old.slice(to)]));
  } else {
    const bytes = new Uint8Array(from + insert.length + old.length - to);
    bytes.set(old.subarray(0, from));
    bytes.set(insert, from);
    bytes.set(old.subarray(to), from + insert.length);
    files.set(file, bytes);
  }
}
