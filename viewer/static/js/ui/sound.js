import { muted } from "./preferences.js";

/** Semitones above A3. */
const TUNES = { win: [15, 19, 22, 27], loss: [10, 6, 3, -2], draw: [12, 17, 12], illegal: [-10] };

/** For a game without a board. */
const USUAL_CELLS = 64;

/** @type {AudioContext | undefined} */
let audio;

/** @param {number} semitones @param {number} delay @param {number} length Both in seconds. */
function pluck(semitones, delay, length) {
  // Browsers refuse sound, with a warning, until the page has been touched.
  if (muted.get() || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  const start = audio.currentTime + delay;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 220 * 2 ** (semitones / 12) });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setValueAtTime(0, start);
  volume.gain.linearRampToValueAtTime(0.18, start + 0.005);
  volume.gain.exponentialRampToValueAtTime(0.001, start + length);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + length);
}

/**
 * Each move sounds higher than the last, and never by more than two octaves in all.
 * @param {number} ply @param {Position} position
 */
export function playMove(ply, { board, arena }) {
  const cells = !arena || (arena.board_style && board) ? board.flat().length : USUAL_CELLS;
  pluck(24 * (1 - Math.exp((-1.5 * ply) / cells)), 0, 0.12);
}

/** @param {keyof TUNES} name */
export function playTune(name) {
  const notes = TUNES[name];
  const wait = notes.length > 1 ? 0.25 : 0;
  notes.forEach((semitones, index) => pluck(semitones, wait + 0.13 * index, wait + 0.15));
}
