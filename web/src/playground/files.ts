// Files into the page and out of it, as bytes.

import type { Action, Data, Download } from "./protocol";

type Send = (action: Action, blobs?: Data[]) => void;
type Named = [name: string, file: File];

/** The worker's own limits, checked here before anything is read. */
const maxFiles = 10_000;
const maxSize = 256 << 20;
/** A file of this size is left for the worker to read. */
const largeSize = 4 << 20;
const buildOutput = /(^|\/)(\.git|\.vs|bin|obj|node_modules|packages)\//i;

async function* walk(entry: FileSystemEntry): AsyncGenerator<Named> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    yield [name, await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))];
  } else if (!isBuildOutput(`${name}/`)) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await next(); batch.length > 0; batch = await next()) {
      for (const child of batch) yield* walk(child);
    }
  }
}

/** The folder that was dropped may itself have any name. */
const isBuildOutput = (name: string) => buildOutput.test(name.slice(name.indexOf("/") + 1));

async function* droppedFiles(items: (FileSystemEntry | File | null)[]): AsyncGenerator<Named> {
  for (const item of items) {
    if (item instanceof File) yield [item.name, item];
    else if (item) yield* walk(item);
  }
}

const dataOf = async (file: File) => (file.size >= largeSize ? file : new Uint8Array(await file.arrayBuffer()));

async function take(source: AsyncIterable<Named> | Named[], pane: string, send: Send): Promise<void> {
  try {
    const chosen: Named[] = [];
    let size = 0;
    for await (const [name, file] of source) {
      if (isBuildOutput(name)) continue;
      size += file.size;
      if (chosen.push([name, file]) > maxFiles) throw new Error(`there are more than the limit of ${maxFiles} files`);
      if (size > maxSize) throw new Error(`they come to more than the limit of ${maxSize >> 20} MB`);
    }
    const blobs = await Promise.all(chosen.map(([, file]) => dataOf(file)));
    if (chosen.length > 0) send({ name: "drop", pane, files: chosen.map(([name]) => name) }, blobs);
  } catch (error) {
    send({ name: "notify", text: `The files were not opened: ${(error as Error).message}.` });
  }
}

export function watchDrops(root: HTMLElement, send: Send): void {
  const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    root.dataset.dragging = "";
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) delete root.dataset.dragging;
  });
  addEventListener("drop", (event) => {
    delete root.dataset.dragging;
    if (!event.dataTransfer || !carriesFiles(event)) return;
    event.preventDefault();
    // The items are gone once this handler returns.
    const items = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    const pane = event.target instanceof Element ? event.target.closest("[data-pane]")?.getAttribute("data-pane") : "";
    void take(droppedFiles(items), pane ?? "", send);
  });
}

/** Returns a function that asks for files, or a folder, on behalf of a pane. */
export function createPicker(root: HTMLElement, folder: boolean, send: Send): (pane: string) => void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  Object.assign(input, { id: folder ? "pick-folder" : "pick-files", webkitdirectory: folder });
  root.append(input);
  let asking = "";
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])].map((file): Named => [file.webkitRelativePath || file.name, file]);
    input.value = "";
    void take(files, asking, send);
  });
  return (pane) => {
    asking = pane;
    input.click();
  };
}

/** The parts that have come of a large download. */
let parts: Data[] = [];

export function download({ name, at, more }: Download, data: Data): void {
  if (more && !at) parts = [];
  if (more) {
    parts.push(data);
    return;
  }
  const whole = at ? [...parts.splice(0), data] : [data];
  const href = URL.createObjectURL(new Blob(whole, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
