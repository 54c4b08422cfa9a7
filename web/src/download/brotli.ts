// Unpacks brotli, which not every browser lets a page do. This script is fetched only from a host that sent the engine as it is.

import { BrotliDecStream, BrotliStreamResultCode, default as startDecoder } from "brotli-dec-wasm/web";
import * as decoderFile from "brotli-dec-wasm/web/bg.wasm";

/** The build makes the file's bytes its default export, which the package's types do not know. */
const decoderCode = (decoderFile as unknown as { default: BufferSource }).default;

/** A piece takes a few milliseconds, so the page keeps answering, and the browser compiles while we unpack. */
const pieceSize = 1 << 20;

export async function unpackBrotli(packed: ArrayBuffer): Promise<ReadableStream<Uint8Array>> {
  await startDecoder({ module_or_path: decoderCode });
  const decoder = new BrotliDecStream();
  let unread = new Uint8Array(packed);
  return new ReadableStream({
    async pull(stream) {
      await new Promise((resume) => setTimeout(resume));
      const piece = decoder.dec(unread, pieceSize);
      unread = unread.subarray(piece.input_offset);
      stream.enqueue(piece.buf);
      if (piece.code === BrotliStreamResultCode.ResultSuccess) stream.close();
      if (piece.code === BrotliStreamResultCode.NeedsMoreInput) stream.error(new Error("the engine arrived cut short"));
      piece.free();
    },
  });
}
