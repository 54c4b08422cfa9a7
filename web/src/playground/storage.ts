// Saved work, in IndexedDB. Every workspace that was edited has a record of its own, so opening another destroys nothing.

import type { Contents } from "./engine";
import { type Data, type EditAction, type SavedWork, sizeOf } from "./protocol";

interface WorkRecord {
  id: string;
  title: string;
  /** When the work last changed. It rises with every change, which is how a tab sees that another has made one. */
  time: number;
  state: string;
  names: string[];
  edits: EditAction[];
}

/** A workspace at one moment. */
export interface Snapshot {
  title: string;
  contents: Contents;
  /** What had been typed, but not yet applied. */
  edits: EditAction[];
  /** The work differs from what was saved last, and not only the view of it. */
  altered: boolean;
}

/** A larger step of the undo history lasts only as long as the page, so that removing a large file frees its space. */
const maxKeptStep = 1 << 20;

let database: Promise<IDBDatabase> | undefined;

function done<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open(): Promise<IDBDatabase> {
  // Two copies of the site on one origin keep their work apart.
  const request = indexedDB.open(`debatch ${new URL(".", location.href).pathname}`, 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("works", { keyPath: "id" });
    request.result.createObjectStore("files");
  };
  return done(request);
}

async function stores(mode: IDBTransactionMode) {
  database ??= open();
  const transaction = await database
    .then((opened) => opened.transaction(["works", "files"], mode))
    .catch((error) => {
      // The next try starts afresh: the browser may have closed the database, or may allow it by then.
      database = undefined;
      throw error;
    });
  const commit = () =>
    new Promise<void>((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      transaction.commit();
    });
  return { works: transaction.objectStore("works"), files: transaction.objectStore("files"), commit, transaction };
}

/** Lists saved work, the latest first. */
export async function listWork(): Promise<SavedWork[]> {
  const records: WorkRecord[] = await done((await stores("readonly")).works.getAll());
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return records
    .sort((a, b) => b.time - a.time)
    .map(({ id, title, time }) => ({ id, title, detail: format.format(time) }));
}

export async function loadWork(id: string): Promise<[Slot, Snapshot] | undefined> {
  const { works, files } = await stores("readonly");
  const record: WorkRecord | undefined = await done(works.get(id));
  if (!record) return undefined;
  const entries = record.names.map(async (name) => [name, await done<Data>(files.get([id, name]))] as const);
  const contents = { state: record.state, files: new Map(await Promise.all(entries)) };
  return [new Slot(id, record.time), { title: record.title, contents, edits: record.edits, altered: false }];
}

export async function forgetWork(id: string): Promise<void> {
  const { works, files, commit } = await stores("readwrite");
  works.delete(id);
  files.delete(IDBKeyRange.bound([id], [id, []]));
  await commit();
}

const newID = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The place where one open workspace is saved. Any number of tabs may have the same one open. */
export class Slot {
  private written = new Map<string, Data>();

  /** `time` is that of the record as this tab last read or wrote it. */
  constructor(
    public id = newID(),
    private time = 0,
  ) {}

  /** If another tab has changed the work meanwhile, a change moves this slot to a new id, and a mere view is not saved. */
  async save({ title, contents, edits, altered }: Snapshot): Promise<void> {
    const { works, files, commit, transaction } = await stores("readwrite");
    const found: WorkRecord | undefined = await done(works.get(this.id));
    const own = found?.time === this.time ? found : undefined;
    if (!altered) {
      if (own) works.put({ ...own, state: contents.state, edits } satisfies WorkRecord);
      return commit();
    }
    const id = found && !own ? newID() : this.id;
    const time = Math.max(Date.now(), this.time + 1);
    const kept = new Map(
      [...contents.files].filter(([name, bytes]) => name[0] !== "/" || sizeOf(bytes) <= maxKeptStep),
    );
    try {
      works.put({ id, title, time, state: contents.state, names: [...kept.keys()], edits } satisfies WorkRecord);
      for (const [name, bytes] of kept) if (!own || this.written.get(name) !== bytes) files.put(bytes, [id, name]);
      for (const name of own?.names ?? []) if (!kept.has(name)) files.delete([id, name]);
    } catch (error) {
      // Half a save would spoil the last whole one.
      transaction.abort();
      throw error;
    }
    await commit();
    this.id = id;
    this.time = time;
    this.written = kept;
  }
}
