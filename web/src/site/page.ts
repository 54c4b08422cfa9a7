// Runs on the home page and in the manual.

import { keepOffline } from "./offline";
import { watchSearch } from "./search";

const script = document.currentScript as HTMLScriptElement;
const root = new URL("../", script.src);

// The landing page has no anchors of this shape: #sample=NAME, #workspace and share links belong to the playground.
function handOver(): void {
  const { hash } = location;
  if (hash.length > 1 && !document.getElementById(hash.slice(1))) location.replace(new URL(`playground/${hash}`, root));
}

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight && bottom > 0;
}

if (document.body.classList.contains("landing")) {
  handOver();
  addEventListener("hashchange", handOver);
}

watchSearch(document.querySelector("search") as HTMLElement, root);

// Copying the site would take the network from an embed that the reader is waiting for, so that goes first.
const awaited = [...document.querySelectorAll("debatch-playground")].find(isInView) ?? window;
awaited.addEventListener("load", () => keepOffline(root), { once: true });
