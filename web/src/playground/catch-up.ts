// Brings a new worker level with a page that has been in use without it.
//
// The user acted on a finished run: a click on a message means nothing to a worker that has not yet read the messages.
// So each request waits until the one before it is answered in full. The answers on the way show states that the user
// has already left, so they are held back and handed over together, and the page paints only the last.

import type { Answer } from "./engine";
import type { Request } from "./protocol";

/** After this many milliseconds of work, something long is running, and the user must see its progress and Stop. */
const longestSilence = 5000;

export class CatchUp {
  private readonly unsent: Request[] = [];
  private readonly answers: Answer[] = [];
  private awaited = 0;
  private deadline: number | undefined;

  constructor(
    private readonly post: (requests: Request[]) => void,
    private readonly onDone: (answers: Answer[]) => void,
  ) {}

  add(requests: Request[]): void {
    this.unsent.push(...requests);
  }

  hear(answer: Answer): void {
    this.deadline ??= setTimeout(() => this.finish(), longestSilence);
    this.answers.push(answer);
    const { html, busy, ack } = answer.frame;
    if (!html || busy || ack < this.awaited) return;
    // Typing needs no run between its keys.
    const firstOther = this.unsent.findIndex(({ action }) => action.name !== "edit");
    const next = this.unsent.splice(0, firstOther < 0 ? this.unsent.length : Math.max(firstOther, 1));
    const last = next.at(-1);
    if (!last) {
      this.finish();
      return;
    }
    this.awaited = last.serial;
    this.post(next);
  }

  cancel(): void {
    clearTimeout(this.deadline);
  }

  private finish(): void {
    this.cancel();
    if (this.unsent.length > 0) this.post(this.unsent);
    this.onDone(this.answers);
  }
}
