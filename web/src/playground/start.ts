// The playground's first script. It is small, so that a sample shows before the editors and the engine have arrived.

import { downloadOnce } from "../download/once";
import { compilePacked } from "../download/packed";
import { reportLoaded, reportSize } from "../embed/frame";
import { keepOffline } from "../site/offline";
import { findFirstFrames } from "./first-frame";
import { addressOf, embedding, query, root, showMessage } from "./setting";
import { StandIn } from "./stand-in";

/** The page reports a failure, which may come before the page has arrived. */
function startEngine(): Promise<WebAssembly.Module> {
  const module = compileEngine();
  module.catch(() => {});
  return module;
}

async function compileEngine(): Promise<WebAssembly.Module> {
  const leaving = new AbortController();
  addEventListener("pagehide", () => leaving.abort());
  try {
    const bytes = await downloadOnce(addressOf("engine"), leaving.signal);
    return await compilePacked(bytes, addressOf("unpacker"));
  } finally {
    if (embedding) reportLoaded();
    keepOffline(new URL("../", location.href));
  }
}

/** The editors are four times as large from a host that compresses nothing, as this script's own download tells. */
function areEditorsFar(): boolean {
  const [own] = performance.getEntriesByName(import.meta.url) as PerformanceResourceTiming[];
  return !navigator.serviceWorker?.controller && own?.encodedBodySize === own?.decodedBodySize;
}

const loadPage = (): Promise<typeof import("./main")> => import(addressOf("page"));

async function start(): Promise<void> {
  const { hash } = location;
  const areFar = areEditorsFar();
  const [first] = await Promise.all([findFirstFrames(), areFar || loadPage()]);
  if (!first) {
    showMessage("Loading the engine…");
    const module = startEngine();
    (await loadPage()).startPage(module);
    return;
  }
  const standIn = areFar ? new StandIn(first) : undefined;
  const { startPage } = await loadPage();
  // Only now may the engine have the network.
  const module = startEngine();
  if (location.hash === hash) {
    const deeds = standIn?.leave();
    startPage(module, first, deeds);
  } else {
    showMessage("Loading the engine…");
    startPage(module);
  }
}

if (query.has("theme")) document.documentElement.dataset.theme = query.get("theme") ?? "";
if (embedding) {
  document.documentElement.classList.add("embedded");
  reportSize();
}
root.dataset.status = "loading";
start().catch((error: Error) =>
  showMessage(`The playground could not be loaded (${error.message}). Reload to try again.`),
);
