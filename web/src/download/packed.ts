// Files that the site compresses for itself. build/site/compress.go makes them.

const gzipMark = 0x1f8b;
const webAssemblyMark = 0x0061736d;

/** Returns a packed file's content, which the browser has already unpacked if the host sent it in brotli. */
export function unpack(bytes: ArrayBuffer, type: string): Response {
  const isGzip = new DataView(bytes).getUint16(0) === gzipMark;
  const content = isGzip ? new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")) : bytes;
  return new Response(content, { headers: { "Content-Type": type } });
}

/** Compiles the engine. Unless the browser has unpacked it already, that takes the script at an address. */
export async function compilePacked(bytes: ArrayBuffer, unpackerAddress: string): Promise<WebAssembly.Module> {
  let code: BodyInit = bytes;
  if (new DataView(bytes).getUint32(0) !== webAssemblyMark) {
    const { unpackBrotli }: typeof import("./brotli") = await import(unpackerAddress);
    code = await unpackBrotli(bytes);
  }
  return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
}

/** Fetches a file, and rejects unless the server has it. */
export async function fetchFile(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}
