// What the worker would first show of a sample, rendered when the site was built. See build/site/frames.go.

import { fetchFile, unpack } from "../download/packed";
import type { Answer } from "./engine";
import type { Frame } from "./protocol";
import { embedding, root } from "./setting";
import { listWork } from "./storage";

interface FirstFrames {
  pieces: string[];
  forms: Record<string, number[] | undefined>;
}

/** Returns the answers to opening this address, if it opens a sample in a form that was rendered. */
export async function findFirstFrames(): Promise<Answer[] | undefined> {
  const files = new Map(Object.entries<string>(JSON.parse(root.dataset.firstFrames ?? "{}")));
  const fragment = location.hash.slice(1);
  const file = files.get(fragment);
  if (!file || (fragment === "" && (await opensSavedWork()))) return undefined;
  try {
    const response = await fetchFile(`../${file}`);
    const { pieces, forms }: FirstFrames = await unpack(await response.arrayBuffer(), "application/json").json();
    const text = forms[formName()]?.map((number) => pieces[number]).join("");
    return text === undefined ? undefined : JSON.parse(text).map(decode);
  } catch {
    // The engine draws the same, only later.
    return undefined;
  }
}

/** An address with no fragment returns to the latest saved work, if there is any. */
async function opensSavedWork(): Promise<boolean> {
  return !embedding && (await listWork().catch(() => [])).length > 0;
}

function formName(): string {
  if (!embedding) return "";
  const { panes, tab, readOnly } = embedding;
  const names = new Set(panes.match(/[^\s,]+/g));
  const name = `${[...names].sort().join()}|${tab}`;
  return readOnly === null ? name : `${name}|${readOnly}`;
}

function decode({ frame, blobs }: { frame: Frame; blobs: (string | null)[] | null }): Answer {
  const bytesOf = (base64: string | null) => Uint8Array.from(atob(base64 ?? ""), (byte) => byte.charCodeAt(0));
  return { frame, blobs: (blobs ?? []).map(bytesOf) };
}
