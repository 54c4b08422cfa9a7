// The playground's page. Its state and views are in Go, in a worker; this is what only a page can do.

import { hostFragment } from "../embed/protocol";
import { HostedWorkspace } from "../embed/workspace";
import { watchControls } from "./controls";
import { watchDividers } from "./dividers";
import { type Answer, Engine } from "./engine";
import { createPicker, download, watchDrops } from "./files";
import { Keeper } from "./keeper";
import { watchLists } from "./lists";
import { watchMapper } from "./mapper/mapper";
import { watchHover } from "./marks";
import type { Action, Data } from "./protocol";
import { replay } from "./replay";
import { Screen } from "./screen";
import { addressOf, embedding, root, showMessage, stage } from "./setting";
import type { Deed } from "./stand-in";

function add<K extends keyof HTMLElementTagNameMap>(parent: Element, tag: K, className: string, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

class Page {
  private readonly engine: Engine;
  private readonly keeper: Keeper | undefined;
  private readonly screen: Screen;
  private readonly hosted = new HostedWorkspace((action, blobs) => this.engine.send(action, blobs));
  private readonly doing = new Text("Running…");
  private readonly engineStatus = document.getElementById("engine-status") as HTMLElement;

  constructor(module: Promise<WebAssembly.Module>) {
    const send = (action: Action, blobs?: Data[]) => this.engine.send(action, blobs);
    this.screen = new Screen(stage, send, () => this.engine.unconfirmed);
    this.engine = new Engine({
      module,
      embedding,
      worker: addressOf("worker"),
      wasmExec: addressOf("wasmExec"),
      onLeave: () => {
        this.keeper?.leave();
        this.screen.reset();
      },
      onFrame: (answer) => this.take(answer),
      onSend: () => {
        this.showStatus();
        if (this.engine.unconfirmedEdits.length > 0) this.keeper?.save();
      },
      onLost: (reason) => this.showLoss(`The engine cannot run: ${reason}. Reload to try again.`),
    });
    this.keeper = embedding ? undefined : new Keeper(root, this.engine);

    // The page's own, because a worker that is stuck draws nothing.
    const busy = add(root, "div", "busy", "");
    busy.append(this.doing);
    add(busy, "button", "button", "Stop").dataset.command = "stop";

    watchControls(root, send, {
      stop: () => this.engine.stop(),
      reset: () => void this.open(),
      gallery: () => void this.keeper?.showGallery(),
      forget: (id) => void this.keeper?.forget(id),
      copy: () => void this.copyLink(),
      close: () => stage.querySelector("dialog")?.close(),
      "pick-files": createPicker(root, false, send),
      "pick-folder": createPicker(root, true, send),
      share: () => send({ name: "share", page: new URL(location.pathname, location.href).href }),
    });
    watchLists(root, send);
    watchMapper(root, send);
    watchHover(root);
    watchDividers(root);
    watchDrops(root, send);
    addEventListener("hashchange", () => {
      root.dataset.outdated = "";
      void this.open();
    });
  }

  /** Shows a sample's first frames, which the user can work on while the engine is on its way. */
  adopt(first: Answer[]): void {
    this.engine.adopt(first);
    this.engineStatus.textContent = "Loading the engine. What you do now applies when it arrives.";
  }

  /** Opens what the address names. */
  async open(): Promise<void> {
    const fragment = location.hash.slice(1);
    const work = /^work=(.+)/.exec(fragment)?.[1];
    try {
      if (location.hash === hostFragment) {
        await this.hosted.open();
      } else if (fragment === "workspace") {
        const response = await fetch("workspace.zip", { cache: "no-store" });
        if (!response.ok) throw new Error("This server has no workspace. Start it with: debatch serve FOLDER");
        const zip = new Uint8Array(await response.arrayBuffer());
        this.engine.send({ name: "open-files", fragment, files: ["workspace.zip"] }, [zip]);
      } else if ((fragment && !work) || !(await this.keeper?.open(work))) {
        this.engine.send({ name: "open", fragment });
      }
    } catch (error) {
      this.failToOpen(error as Error);
    }
  }

  private failToOpen(error: Error): void {
    this.engine.send({ name: "open-failed", reason: error.message });
  }

  private take(answer: Answer): void {
    const { frame, blobs } = answer;
    this.keeper?.take(frame);
    this.screen.show(answer);
    if (frame.retype) this.engine.send({ name: "retyped", number: frame.retype });
    if (frame.wanted) this.hosted.supply(frame.wanted).catch((error: Error) => this.failToOpen(error));
    const bytes = frame.download && blobs[frame.download.blob];
    if (frame.download && bytes) download(frame.download, bytes);
    if (frame.visit) window.open(`${location.pathname}#${frame.visit}`, "_blank", "noopener");
    this.doing.data = frame.doing ?? "Running…";
    if (frame.title) document.title = `${frame.title} · Debatch playground`;
    this.showStatus();
  }

  /** A first frame stays in view, because it may hold what the user has typed. */
  private showLoss(message: string): void {
    if (this.engineStatus.textContent === "") {
      showMessage(message);
      return;
    }
    this.engineStatus.textContent = message;
    this.engineStatus.className = "failed";
  }

  private showStatus(): void {
    root.dataset.status = this.engine.status;
    if (this.engine.status !== "loading") this.engineStatus.replaceChildren();
  }

  private async copyLink(): Promise<void> {
    const field = document.getElementById("share-link") as HTMLInputElement;
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      this.engine.send({ name: "copied" });
    } catch {
      // The link is selected, ready to be copied by hand.
    }
  }
}

/** Starts from a sample's first frames and what the user has done to their stand-in, or else from the address. */
export function startPage(module: Promise<WebAssembly.Module>, first?: Answer[], deeds: Deed[] = []): void {
  const page = new Page(module);
  if (first) page.adopt(first);
  else void page.open();
  for (const deed of deeds) replay(deed);
}
