// <debatch-playground src="…">: the playground in an iframe, for any page.

import { type FrameMessage, forwardedAttributes, type HostMessage, hostFragment, receive, send } from "./protocol";

const playground = new URL("playground/", (document.currentScript as HTMLScriptElement).src);

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block; }
  :host([hidden]) { display: none; }
  iframe { display: block; width: 100%; height: 100%; border: 0; }
  div { height: 520px; }
`);

class DebatchPlayground extends HTMLElement {
  static observedAttributes = ["src", "files", "height", ...forwardedAttributes];

  readonly #box = document.createElement("div");
  #frame: HTMLIFrameElement | undefined;
  #session: AbortController | undefined;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles];
    shadow.append(this.#box);
  }

  connectedCallback(): void {
    this.#session = new AbortController();
    const { signal } = this.#session;
    this.#resize(undefined);
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.#load(signal);
      },
      { rootMargin: "200px" },
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  disconnectedCallback(): void {
    this.#session?.abort();
    this.#session = undefined;
    this.#frame?.remove();
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
    if (!this.#session || before === after) return;
    this.disconnectedCallback();
    this.connectedCallback();
  }

  #load(signal: AbortSignal): void {
    const frame = document.createElement("iframe");
    frame.title = this.getAttribute("label") ?? `Debatch playground: ${this.#src}`;
    frame.allow = "clipboard-write";
    frame.src = this.#address();
    const answer = async (event: MessageEvent) => {
      const window = frame.contentWindow;
      const message = event.origin === playground.origin ? receive<FrameMessage>(event, window) : undefined;
      if (!message || !window) return;
      switch (message.type) {
        case "ready":
          return send(window, await this.#source(), playground.origin);
        case "read":
          return send(window, await this.#file(message.path), playground.origin);
        case "size":
          return this.#resize(message.height);
        case "loaded":
          this.dispatchEvent(new Event("load"));
      }
    };
    addEventListener("message", answer, { signal });
    this.#frame = frame;
    this.#box.append(frame);
  }

  get #src(): string {
    return this.getAttribute("src") ?? "";
  }

  #address(): string {
    const address = new URL("?embed", playground);
    for (const name of forwardedAttributes) {
      const value = this.getAttribute(name);
      if (value !== null) address.searchParams.set(name, value);
    }
    if (/^[\w-]+$/.test(this.#src)) address.hash = `#sample=${this.#src}`;
    else if (this.#src !== "") address.hash = hostFragment;
    return address.href;
  }

  #resize(wanted: number | undefined): void {
    const height = Number(this.getAttribute("height")) || wanted;
    if (height) this.#box.style.height = `${height}px`;
  }

  async #source(): Promise<HostMessage> {
    const address = new URL(this.#src, document.baseURI);
    if (!/\.zip$/i.test(address.pathname)) {
      const extra =
        this.getAttribute("files")
          ?.split(",")
          .map((path) => path.trim()) ?? [];
      return { type: "source", kind: "folder", paths: ["debatch.yaml", ...extra.filter((path) => path !== "")] };
    }
    const bytes = await download(address);
    if (!bytes) return { type: "source", kind: "error", message: `${this.#src} could not be fetched.` };
    return { type: "source", kind: "zip", bytes };
  }

  async #file(path: string): Promise<HostMessage> {
    const folder = new URL(this.#src, document.baseURI);
    folder.pathname = folder.pathname.replace(/(\/debatch\.yaml|\/)?$/, "/");
    const address = new URL(path.split("/").map(encodeURIComponent).join("/"), folder);
    // Some servers take a backslash, even an escaped one, to separate folders.
    const inside = address.href.startsWith(new URL(".", folder).href) && !path.includes("\\");
    return { type: "file", path, bytes: inside ? await download(address) : null };
  }
}

async function download(address: URL): Promise<Uint8Array<ArrayBuffer> | null> {
  try {
    const response = await fetch(address);
    const bytes = new Uint8Array(await response.arrayBuffer());
    return response.ok && !isWebPage(bytes) ? bytes : null;
  } catch {
    return null;
  }
}

/** Many sites answer for a missing file with their front page, or with a form to sign in. */
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<!doctype html>/i.test(new TextDecoder().decode(bytes.subarray(0, 100)));
}

if (!customElements.get("debatch-playground")) customElements.define("debatch-playground", DebatchPlayground);
