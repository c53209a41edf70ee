// The three channels of sound, on Web Audio. Times are in seconds.

import { download, link } from "./load.js";

const CROSSFADE = 1.2;
/** Long enough not to click. */
const CUT = 0.04;
/** How far ahead a module is played. A tab in the background runs its timers only once a second. */
const LEAD = 2;
const MODULE_CHUNK = 12_000;

const channel = () => ({ volume: 1, playing: new Set(), output: null });
const channels = { music: channel(), effects: channel(), voice: channel() };
/** A browser allows no sound before the first click or key. */
let context = null;
/** Starts the music that was asked for before then. */
let waitingMusic = null;
/** The wasm that plays modules, once one has been asked for. */
let tracker = null;

for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, wake, { capture: true });

function wake() {
  if (context) return void context.resume();
  context = new AudioContext({ sampleRate: 48_000 });
  for (const [name, it] of Object.entries(channels)) {
    it.output = new GainNode(context);
    it.output.connect(context.destination);
    setVolume(name, it.volume);
  }
  waitingMusic?.();
}

/** Adds a sound to a channel. `feed` plays into it, and resolves when it is over. */
async function play(name, path, feed) {
  if (name !== "effects") stop(name);
  if (!context) {
    if (name === "music") waitingMusic = () => play(name, path, feed);
    return;
  }
  const sound = { fader: new GainNode(context), sources: new Set(), loops: name === "music", stopped: false };
  sound.fader.connect(channels[name].output);
  channels[name].playing.add(sound);
  try {
    await feed(sound);
  } catch (error) {
    console.warn(`cannot play \`${path}\`: ${error.message}`);
  }
  channels[name].playing.delete(sound);
  sound.fader.disconnect();
}

function fadeIn(sound) {
  if (!sound.loops) return;
  sound.fader.gain.setValueAtTime(0, context.currentTime);
  sound.fader.gain.setTargetAtTime(1, context.currentTime, CROSSFADE / 4);
}

/** Resolves when the buffer has been played or stopped. */
function emit(sound, buffer, { at = 0, loop = false }) {
  const source = new AudioBufferSourceNode(context, { buffer, loop });
  source.connect(sound.fader);
  source.start(at);
  sound.sources.add(source);
  return new Promise((resolve) => (source.onended = () => resolve(sound.sources.delete(source))));
}

export function playFile(name, path, bytes) {
  play(name, path, (sound) => (/\.(xm|mod)$/i.test(path) ? feedModule : feedRecording)(sound, bytes));
}

async function feedRecording(sound, bytes) {
  const buffer = await context.decodeAudioData(bytes.buffer);
  if (sound.stopped) return;
  fadeIn(sound);
  await emit(sound, buffer, { loop: sound.loops });
}

async function feedModule(sound, bytes) {
  tracker ??= download("tracker.wasm").then((wasm) => link("tracker", wasm));
  const module = new (await tracker).api.Module(bytes, sound.loops);
  let [at, last] = [-1, null];
  if (!sound.stopped) fadeIn(sound);
  while (!sound.stopped) {
    const samples = module.pull(MODULE_CHUNK);
    const length = samples.length / 2;
    if (length === 0) break;
    const buffer = new AudioBuffer({ length, sampleRate: module.rate(), numberOfChannels: 2 });
    [0, 1].forEach((side) => buffer.copyToChannel(samples.subarray(side * length, (side + 1) * length), side));
    // Chunks join without a click only if they start on a sample.
    if (at < context.currentTime) at = Math.ceil(10 * context.currentTime + 1) / 10;
    last = emit(sound, buffer, { at });
    at += buffer.duration;
    while (!sound.stopped && at - context.currentTime > LEAD) await new Promise((go) => setTimeout(go, 100));
  }
  module.free();
  await last;
}

export function stop(name) {
  if (name === "music") waitingMusic = null;
  const fade = name === "music" ? CROSSFADE : CUT;
  for (const sound of channels[name].playing) {
    sound.stopped = true;
    sound.fader.gain.setTargetAtTime(0, context.currentTime, fade / 4);
    sound.sources.forEach((source) => source.stop(context.currentTime + 1.5 * fade));
  }
  channels[name].playing.clear();
}

/** The amplitude is the slider's square, which the ear hears as even steps. */
export function setVolume(name, volume) {
  const { output } = Object.assign(channels[name], { volume });
  if (output) output.gain.value = volume ** 2;
}

/** A voice that the browser holds back would never end, so it does not count. */
export function isSpeaking() {
  return context?.state === "running" && channels.voice.playing.size > 0;
}
