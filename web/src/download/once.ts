// One download of the engine for all of the site's tabs, its embeds and its service worker.
//
// The browser's own cache cannot be trusted with this: a private window's is too small, a host may forbid it, and
// requests made at the same time miss it. Nor may an embed store anything. So one of those who want the file becomes its
// provider, which downloads it and hands it over a broadcast channel to all who ask, then or later.
//
// The provider is whoever holds a lock, which passes on when its holder leaves or fails. Plain HTTP and blocked storage
// allow no locks, and a holder may be a tab that the browser has frozen. So whoever asks and gets no answer becomes a
// provider too. Of several who ask at once, each is answered by the one that came before, which leaves only the first.
//
// The lock and the channel reach only the site's own origin, so no host page can slip in an engine of its own.

import { fetchFile } from "./packed";

/**
 * The file, or word from someone who lacks it: a request for it, or an answer to one. Rank is the order of arrival, and a
 * provider's is the lowest. Word from a lower rank means that the hearer may go on waiting.
 */
type Message = ArrayBuffer | { rank: number; asks: boolean };

/** How many milliseconds an answer may take. */
const patience = 5000;
/** The same for the first answer where there is no lock, since the download cannot start any sooner. */
const shortPatience = 400;
/** A download that has brought nothing for this many milliseconds is no longer promised to others. */
const stalledAfter = 30_000;

/** Returns a file's bytes, and goes on offering them to others until `leaving` is signalled. */
export async function downloadOnce(address: string, leaving: AbortSignal): Promise<ArrayBuffer> {
  const kept = await offlineCopy(address);
  return kept ?? new Promise((resolve, reject) => new SharedDownload(address, resolve, reject).join(leaving));
}

async function offlineCopy(address: string): Promise<ArrayBuffer | undefined> {
  try {
    return await (await caches.match(address))?.arrayBuffer();
  } catch {
    // Where there are no locks, there are no caches either.
    return undefined;
  }
}

class SharedDownload {
  private readonly rank = Date.now() + Math.random();
  private readonly left = new AbortController();
  private channel: BroadcastChannel | undefined;
  private bytes: ArrayBuffer | undefined;
  private isProvider = false;
  private isAnswered = false;
  private lastProgress = 0;

  constructor(
    private readonly address: string,
    private readonly resolve: (bytes: ArrayBuffer) => void,
    private readonly reject: (error: unknown) => void,
  ) {}

  join(leaving: AbortSignal): void {
    leaving.addEventListener("abort", () => this.leave());
    try {
      this.channel = new BroadcastChannel(this.address);
      this.channel.onmessage = ({ data }: MessageEvent<Message>) => this.hear(data);
    } catch {
      // Firefox counts the channel as storage, which the user may have blocked.
      void this.provide();
      return;
    }
    this.ask();
    this.queueForLock().catch(() => setTimeout(() => this.provideUnlessAnswered(), shortPatience));
  }

  private async queueForLock(): Promise<void> {
    const { signal } = this.left;
    const hasLeft = new Promise((resolve) => signal.addEventListener("abort", resolve));
    await navigator.locks.request(this.address, { signal }, () => Promise.all([this.provide(), hasLeft]));
  }

  private leave(): void {
    this.left.abort();
    this.channel?.close();
    this.channel = undefined;
  }

  private say(message: Message): void {
    this.channel?.postMessage(message);
  }

  /** Asks again and again until the file is here, because whoever promised it may go away. */
  private ask(): void {
    if (this.bytes || this.isProvider) return;
    this.isAnswered = false;
    this.say({ rank: this.rank, asks: true });
    setTimeout(() => {
      this.provideUnlessAnswered();
      this.ask();
    }, patience);
  }

  private hear(message: Message): void {
    if (message instanceof ArrayBuffer) this.keep(message);
    else if (message.rank < this.rank && !this.isProvider) this.isAnswered = true;
    else if (message.asks) this.answer();
  }

  private answer(): void {
    if (this.isProvider) this.answerAsProvider();
    else if (!this.bytes) this.say({ rank: this.rank, asks: false });
  }

  private answerAsProvider(): void {
    if (this.bytes) this.say(this.bytes);
    else if (performance.now() - this.lastProgress < stalledAfter) this.say({ rank: 0, asks: false });
  }

  private keep(bytes: ArrayBuffer): void {
    this.bytes ??= bytes;
    this.resolve(bytes);
  }

  private provideUnlessAnswered(): void {
    if (!this.bytes && !this.isAnswered) void this.provide();
  }

  private async provide(): Promise<void> {
    if (this.isProvider) return;
    this.isProvider = true;
    try {
      this.keep(this.bytes ?? (await this.download()));
      this.answerAsProvider();
    } catch (error) {
      this.leave();
      this.reject(error);
    }
  }

  private async download(): Promise<ArrayBuffer> {
    this.lastProgress = performance.now();
    // The provider before may have been the service worker, which leaves once it has stored the file.
    const kept = await offlineCopy(this.address);
    if (kept) return kept;
    const { body } = await fetchFile(this.address);
    const watch = new TransformStream({
      transform: (chunk, next) => {
        this.lastProgress = performance.now();
        next.enqueue(chunk);
      },
    });
    return new Response(body?.pipeThrough(watch)).arrayBuffer();
  }
}
