// Keeps the open workspace saved, and the address pointing at it.

import type { Engine } from "./engine";
import { type Frame, sizeOf } from "./protocol";
import { forgetWork, listWork, loadWork, Slot, type Snapshot } from "./storage";

/** The milliseconds after which a save that failed is tried again, if no edit has done so. */
const retryAfter = 3000;

/** Saving a file of this size takes long enough for the user to leave meanwhile. */
const slowSize = 1 << 20;

const isSlowToSave = ({ altered, contents }: Snapshot) =>
  altered && [...contents.files.values()].some((data) => sizeOf(data) > slowSize);

export class Keeper {
  private slot: Slot | undefined;
  /** The slot of saved work that the worker is about to open. */
  private opening: Slot | undefined;
  private frame: Frame | undefined;
  /** What is not saved yet. Work that the browser refuses stays here, even once another workspace is open. */
  private readonly unsaved = new Map<Slot, Snapshot>();
  private saving: Promise<void> | undefined;
  private retry: number | undefined;
  private failure = "";

  constructor(
    private readonly root: HTMLElement,
    private readonly engine: Engine,
  ) {
    addEventListener("beforeunload", (event) => {
      if (this.failure || [...this.unsaved.values()].some(isSlowToSave)) event.preventDefault();
    });
  }

  /** Opens saved work, by default the latest, and reports whether there was any. */
  async open(id?: string): Promise<boolean> {
    await this.saving;
    const chosen = id ?? (await listWork().catch(() => []))[0]?.id;
    const refused = [...this.unsaved].find(([slot]) => slot.id === chosen);
    const work = refused ?? (chosen && (await loadWork(chosen).catch(() => undefined)));
    if (!work) return false;
    const [slot, { contents, edits }] = work;
    this.opening = slot;
    this.engine.restore(contents, edits);
    return true;
  }

  async showGallery(): Promise<void> {
    await this.saving;
    const refused = [...this.unsaved].map(([{ id }, { title }]) => ({
      id,
      title,
      detail: "Not saved: in this tab only",
    }));
    const stored = await listWork().catch(() => []);
    const saved = [...refused, ...stored.filter(({ id }) => !refused.some((work) => work.id === id))];
    this.engine.send({ name: "show-gallery", saved, open: this.slot?.id ?? "" });
  }

  async forget(id: string): Promise<void> {
    await this.saving;
    for (const slot of this.unsaved.keys()) if (slot.id === id) this.unsaved.delete(slot);
    // If this fails, the list still has the work.
    await forgetWork(id).catch(() => {});
    // There may be room now for what was refused.
    this.flush();
    await this.showGallery();
  }

  /** Lets go of the open workspace, whose last save may still be on its way. */
  leave(): void {
    this.slot = undefined;
    this.frame = undefined;
  }

  take(frame: Frame): void {
    if (frame.opened) {
      this.slot = this.opening;
      this.opening = undefined;
      if (this.slot) pointAt(`work=${this.slot.id}`);
      else if (frame.fragment) pointAt(frame.fragment);
      // Going back returns to what a new or dropped workspace has taken the place of.
      else history.pushState(null, "", "#new");
    } else if (!this.frame) {
      return;
    }
    const changed = frame.altered || frame.state !== this.frame?.state;
    this.frame = frame;
    if (changed) this.queue(frame.altered);
  }

  /** Saves the edits that the worker has not answered yet. */
  save(): void {
    this.queue(false);
  }

  private queue(altered: boolean): void {
    const edits = this.engine.unconfirmedEdits;
    if (!this.frame || !(this.frame.edited || edits.length > 0)) return;
    const isNew = !this.slot;
    this.slot ??= new Slot();
    const { state, files } = this.engine.contents;
    this.unsaved.set(this.slot, {
      title: this.frame.title,
      contents: { state, files: new Map(files) },
      edits,
      altered: altered || isNew || edits.length > 0 || (this.unsaved.get(this.slot)?.altered ?? false),
    });
    this.root.dataset.saved = "false";
    this.flush();
  }

  /** Saves run one at a time, and only the latest snapshot of each workspace waits for its turn. */
  private flush(): void {
    clearTimeout(this.retry);
    this.saving ??= this.saveAll().finally(() => {
      this.saving = undefined;
    });
  }

  private async saveAll(): Promise<void> {
    const refused = new Set<Snapshot>();
    const next = () => [...this.unsaved].find(([, snapshot]) => !refused.has(snapshot));
    let failure = "";
    for (let waiting = next(); waiting; waiting = next()) {
      try {
        await this.saveOne(...waiting);
      } catch (error) {
        const [slot, snapshot] = waiting;
        failure = error instanceof Error ? error.message || error.name : "it gave no reason";
        refused.add(snapshot);
        // A view that is not remembered is no loss.
        if (this.unsaved.get(slot)?.altered) this.report(failure);
        else this.unsaved.delete(slot);
      }
    }
    this.root.dataset.saved = String(this.unsaved.size === 0);
    this.report(this.unsaved.size > 0 ? failure : "");
    if (this.unsaved.size > 0) this.retry = window.setTimeout(() => this.flush(), retryAfter);
  }

  private async saveOne(slot: Slot, snapshot: Snapshot): Promise<void> {
    const { id } = slot;
    await slot.save(snapshot);
    if (this.unsaved.get(slot) === snapshot) this.unsaved.delete(slot);
    if (slot !== this.slot) return;
    pointAt(`work=${slot.id}`);
    if (slot.id !== id) this.engine.send({ name: "report-copy" });
  }

  private report(failure: string): void {
    if (failure === this.failure) return;
    this.failure = failure;
    this.engine.send({ name: "report-saving", failure });
  }
}

/** Browsers limit how often the address may be set, and a held key can reach that limit. */
function pointAt(fragment: string): void {
  if (location.hash !== `#${fragment}`) history.replaceState(null, "", `#${fragment}`);
}
