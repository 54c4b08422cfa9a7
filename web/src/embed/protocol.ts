// What <debatch-playground> (the host) and the playground in its iframe (the frame) say to each other.
//
// The frame's address is playground/?embed&panes=…&tab=…&readonly=…&theme=… and a fragment: #sample=NAME, a share
// link's fragment, or #host. With #host the frame asks the host for the workspace, because only the host page has
// the right to fetch it. Reset and "open in full" are the frame's own business and need no message.

/** Marks our messages among the others that a page receives, and is raised if their shapes ever change. */
export const version = 1;

/** The fragment that makes the frame ask its host for the workspace. */
export const hostFragment = "#host";

/** Attributes of the element that are passed on as query parameters of the same name. */
export const forwardedAttributes = ["panes", "tab", "readonly", "theme"] as const;

export type FrameMessage =
  /** The frame is listening. The host answers with `source`. */
  | { type: "ready" }
  /** The frame wants one file of the host's folder. The host answers with `file`. */
  | { type: "read"; path: string }
  /** The height, in CSS pixels, at which the frame needs no scroll bar. */
  | { type: "size"; height: number }
  /** The engine has arrived, or has failed to. */
  | { type: "loaded" };

export type HostMessage =
  | { type: "source"; kind: "folder"; paths: string[] }
  | { type: "source"; kind: "zip"; bytes: Uint8Array<ArrayBuffer> }
  | { type: "source"; kind: "error"; message: string }
  /** `bytes` is null if the folder has no such file. */
  | { type: "file"; path: string; bytes: Uint8Array<ArrayBuffer> | null };

export function send(to: Window, message: FrameMessage | HostMessage, origin: string): void {
  to.postMessage({ debatch: version, ...message }, origin);
}

/** Returns the event's message if it is one of ours and came from the given window. */
export function receive<T extends FrameMessage | HostMessage>(event: MessageEvent, from: Window | null): T | undefined {
  return from !== null && event.source === from && event.data?.debatch === version ? (event.data as T) : undefined;
}
