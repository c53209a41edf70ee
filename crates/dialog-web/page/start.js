// Downloads the player and the game, and starts them.
//
// `importObject`, `canvas`, `wasm_exports` and `wasm_memory` are globals of miniquad's gl.js, and `fail` is the
// page's. player_bg.js is what wasm-bindgen generates.

import * as page from "./page.js";
import * as player from "./player_bg.js";
import * as sound from "./sound.js";
import * as storage from "./storage.js";

/** Fetches a file whole, moving the loading bar on as it comes. */
async function download(name) {
  // The names stay the same from one version of a game to the next, so a cached copy is checked first.
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be downloaded (status ${response.status})`);
  const count = new TransformStream({
    transform(chunk, stream) {
      document.querySelector("progress").value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(count)).arrayBuffer());
}

export async function start() {
  if (!document.createElement("canvas").getContext("webgl")) throw new Error("this browser has no WebGL");
  const [wasm, pack] = await Promise.all(["player.wasm", "game.dlgpack"].map(download));
  const { instance } = await WebAssembly.instantiate(wasm, {
    env: { ...importObject.env, sapp_set_fullscreen: page.setFullscreen },
    "./page.js": page,
    "./player_bg.js": player,
    "./sound.js": sound,
    "./storage.js": storage,
  });
  wasm_exports = instance.exports;
  wasm_memory = instance.exports.memory;
  player.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start?.();

  player.play(pack, [...navigator.languages]);
  page.listen();
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) fail("The game has stopped. Reload the page to continue.");
  });
  canvas.addEventListener("webglcontextlost", () => location.reload());
  requestAnimationFrame(() => (document.querySelector("#cover").hidden = true));
}
