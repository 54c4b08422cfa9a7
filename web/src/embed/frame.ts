// The playground's side of embedding.

import { type FrameMessage, type HostMessage, receive, send } from "./protocol";

/** Keeps the host told of this page's height. The body's height must follow its content, not the viewport. */
export function reportSize(): void {
  new ResizeObserver(() => {
    tell({ type: "size", height: Math.ceil(document.documentElement.getBoundingClientRect().height) });
  }).observe(document.documentElement);
}

/** Tells the host that the engine has been downloaded, or has failed to be. */
export function reportLoaded(): void {
  tell({ type: "loaded" });
}

/** Sends the host a question, and waits for its answer. */
export function ask<T extends HostMessage>(question: FrameMessage, answers: (message: HostMessage) => message is T) {
  return new Promise<T>((resolve) => {
    const listener = (event: MessageEvent) => {
      const message = receive<HostMessage>(event, parent);
      if (!message || !answers(message)) return;
      removeEventListener("message", listener);
      resolve(message);
    };
    addEventListener("message", listener);
    tell(question);
  });
}

// Any page may be the host, so nothing that the reader typed is ever put in a message.
function tell(message: FrameMessage): void {
  send(parent, message, "*");
}
