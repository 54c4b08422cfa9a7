// A map's drawing. The worker says what is in it; this is its geometry, and the gestures and keys that depend on that.

import type { Action } from "../protocol";
import { closest } from "./elements";
import { Keys } from "./keys";
import { Layout } from "./layout";
import { Pointer } from "./pointer";
import { watchScripts } from "./script";

export function watchMapper(root: HTMLElement, send: (action: Action) => void): void {
  const layout = new Layout(root);
  const commands: Record<string, () => void> = {
    fit: () => layout.fit(),
    "zoom-in": () => layout.zoomBy(1.3),
    "zoom-out": () => layout.zoomBy(1 / 1.3),
    "add-functoid": () => send({ name: "open-palette", ...layout.cellForNew() }),
  };
  root.addEventListener("click", ({ target }) => {
    commands[closest(target, "[data-map-command]")?.dataset.mapCommand ?? ""]?.();
  });
  new Pointer(root, layout, send);
  new Keys(root, layout, send, commands);
  watchScripts(root, send);
}
