// Fetches files, and links wasm.

/** Fetches a file whole, telling `progress` the length of each part as it comes. */
export async function download(name, progress = () => {}) {
  // The names stay the same from one version of a game to the next, so a cached copy is checked first.
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be downloaded (status ${response.status})`);
  const count = new TransformStream({
    transform(chunk, stream) {
      progress(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(count)).arrayBuffer());
}

/** Links `NAME.wasm` with `NAME_bg.js`, which wasm-bindgen wrote and through which it is called. */
export async function link(name, wasm, imports) {
  const script = `./${name}_bg.js`;
  const api = await import(script);
  const { instance } = await WebAssembly.instantiate(wasm, { ...imports, [script]: api });
  api.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start?.();
  return { api, exports: instance.exports };
}
