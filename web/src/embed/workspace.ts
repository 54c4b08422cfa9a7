// Gets an embed's workspace from its host page.
//
// A web server lists no folder. So the engine is given the files read so far, and either opens them or answers with
// the names of those that it lacks, which are read in turn.

import type { Action, Bytes } from "../playground/protocol";
import { ask } from "./frame";
import { type HostMessage, hostFragment } from "./protocol";

const maxFiles = 200;
const fragment = hostFragment.slice(1);

/** Its methods reject with an Error whose message is meant for the reader. */
export class HostedWorkspace {
  /** Every name that the host was asked for, with null where it had no such file. */
  private readonly answers = new Map<string, Bytes | null>();

  constructor(private readonly send: (action: Action, blobs: Bytes[]) => void) {}

  async open(): Promise<void> {
    // A reset keeps the files that came, and tries again for those that did not.
    for (const [path, bytes] of this.answers) if (!bytes) this.answers.delete(path);
    const source = await ask({ type: "ready" }, (answer) => answer.type === "source");
    switch (source.kind) {
      case "error":
        throw new Error(source.message);
      case "zip":
        return this.send({ name: "open-files", fragment, files: ["workspace.zip"] }, [source.bytes]);
      case "folder":
        return this.supply(source.paths);
    }
  }

  /** Reads more of the folder, and offers the engine all that has been read. */
  async supply(wanted: string[]): Promise<void> {
    const unread = wanted.filter((path) => !this.answers.has(path));
    if (this.answers.size + unread.length > maxFiles) {
      throw new Error(`The folder names more than ${maxFiles} files. Embed a zip.`);
    }
    await Promise.all(unread.map(async (path) => this.answers.set(path, await read(path))));

    const files = new Map<string, Bytes>();
    const absent: string[] = [];
    for (const [path, bytes] of this.answers) {
      if (bytes) files.set(path, bytes);
      else absent.push(path);
    }
    if (files.size === 0)
      throw new Error(`The embedded folder has no ${absent.join(" or ")} that this page may fetch.`);
    this.send({ name: "open-folder", fragment, files: [...files.keys()], absent }, [...files.values()]);
  }
}

async function read(path: string): Promise<Bytes | null> {
  const isAnswer = (message: HostMessage): message is HostMessage & { type: "file" } =>
    message.type === "file" && message.path === path;
  return (await ask({ type: "read", path }, isAnswer)).bytes;
}
