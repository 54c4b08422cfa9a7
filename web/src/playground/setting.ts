// The page that the playground finds itself in: its elements, and what its address asks for.

import type { Embedding } from "./protocol";

export const root = document.getElementById("playground") as HTMLElement;
/** Holds the worker's markup. */
export const stage = root.querySelector(".screen") as HTMLElement;

export const query = new URLSearchParams(location.search);
export const embedding: Embedding | undefined = query.has("embed")
  ? { panes: query.get("panes") ?? "", tab: query.get("tab") ?? "", readOnly: query.get("readonly") }
  : undefined;

/** Returns the address of a file whose name changes with each version, and so is written in the page. */
export function addressOf(asset: "page" | "worker" | "engine" | "unpacker" | "wasmExec"): string {
  return new URL(root.dataset[asset] ?? "", location.href).href;
}

/** Puts a message in place of the panes. */
export function showMessage(textContent: string): void {
  const message = Object.assign(document.createElement("p"), { className: "loading", role: "status", textContent });
  stage.replaceChildren(message);
}
