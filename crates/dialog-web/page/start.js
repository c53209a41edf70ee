// Downloads the player and the game, and starts them.
//
// `importObject`, `canvas`, `wasm_exports` and `wasm_memory` are globals of miniquad's gl.js, and `fail` is the
// page's.

import { download, link } from "./load.js";
import * as page from "./page.js";
import * as pictures from "./pictures.js";
import * as sound from "./sound.js";
import * as storage from "./storage.js";

export async function start() {
  if (!document.createElement("canvas").getContext("webgl")) throw new Error("this browser has no WebGL");
  const progress = (length) => (document.querySelector("progress").value += length);
  const [wasm, pack] = await Promise.all(["player.wasm", "game.dlgpack"].map((it) => download(it, progress)));
  const { api, exports } = await link("player", wasm, {
    env: { ...importObject.env, sapp_set_fullscreen: page.setFullscreen },
    "./page.js": page,
    "./pictures.js": pictures,
    "./sound.js": sound,
    "./storage.js": storage,
  });
  wasm_exports = exports;
  wasm_memory = exports.memory;

  api.play(pack, [...navigator.languages]);
  page.listen();
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) fail("The game has stopped. Reload the page to continue.");
  });
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  requestAnimationFrame(() => (document.querySelector("#cover").hidden = true));
}
