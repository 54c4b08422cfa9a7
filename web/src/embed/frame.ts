// The playground's side of embedding.

import { type FrameMessage, type HostMessage, receive, send } from "./protocol";
import { referencesIn } from "./references";

/** A workspace as the host page supplied it. */
export type HostedWorkspace =
  { kind: "folder"; files: Map<string, Uint8Array<ArrayBuffer>> } | { kind: "zip"; bytes: Uint8Array<ArrayBuffer> };

const maxFiles = 200;

/** Keeps the host told of this page's height. The body's height must follow its content, not the viewport. */
export function reportSize(): void {
  new ResizeObserver(() => {
    tell({ type: "size", height: Math.ceil(document.documentElement.getBoundingClientRect().height) });
  }).observe(document.documentElement);
}

/** Tells the host that the engine has been downloaded, or has failed to be. */
export function reportLoaded(): void {
  tell({ type: "loaded" });
}

/** Gets the workspace from the host page. Rejects with an Error whose message is meant for the reader. */
export async function hostedWorkspace(): Promise<HostedWorkspace> {
  const source = await ask({ type: "ready" }, (answer) => answer.type === "source");
  switch (source.kind) {
    case "error":
      throw new Error(source.message);
    case "zip":
      return { kind: "zip", bytes: source.bytes };
    case "folder":
      return { kind: "folder", files: await readFolder(source.paths) };
  }
}

/** A web server lists no folder, so its files are found by following the names in those already read. */
async function readFolder(first: string[]): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  const asked = new Set<string>();
  const read = async (path: string): Promise<void> => {
    if (asked.has(path)) return;
    if (asked.add(path).size > maxFiles) throw new Error(`The folder names more than ${maxFiles} files. Embed a zip.`);
    const { bytes } = await ask(
      { type: "read", path },
      (answer): answer is HostMessage & { type: "file" } => answer.type === "file" && answer.path === path,
    );
    if (!bytes) return;
    files.set(path, bytes);
    await Promise.all(referencesIn(path, bytes).map(read));
  };
  await Promise.all(first.map(read));
  if (files.size === 0) throw new Error(`The embedded folder has no ${first.join(" or ")} that this page may fetch.`);
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Sends the host a question, and waits for its answer. */
export function ask<T extends HostMessage>(question: FrameMessage, answers: (message: HostMessage) => message is T) {
  return new Promise<T>((resolve) => {
    const listener = (event: MessageEvent) => {
      const message = receive<HostMessage>(event, parent);
      if (!message || !answers(message)) return;
      removeEventListener("message", listener);
      resolve(message);
    };
    addEventListener("message", listener);
    tell(question);
  });
}

// Any page may be the host, so nothing that the reader typed is ever put in a message.
function tell(message: FrameMessage): void {
  send(parent, message, "*");
}
