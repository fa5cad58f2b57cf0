import {
  backdrop,
  blend,
  box,
  cells,
  circle,
  clamp,
  coordinates,
  diagram,
  easeOut,
  framed,
  grid,
  inCell,
  shadow,
} from "../js/board/brush.js";
import { plural } from "../js/ui/format.js";

const MARGIN = 0.36;
const RADIUS = 0.41;
const DISCS = [
  { face: ["#41454a", "#121315"], rim: "#050506", hint: "#06140d59" },
  { face: ["#ffffff", "#e2e0d8"], rim: "#aeaca3", hint: "#ffffff73" },
];

/** @type {Painter["piece"]} */
function piece(ctx, seat) {
  const { face, rim } = DISCS[seat - 1];
  circle(ctx, 0.5, 0.512, RADIUS, rim);
  circle(ctx, 0.5, 0.492, RADIUS - 0.008, blend(ctx.createLinearGradient(0.25, 0.1, 0.7, 0.9), face));
}

/** @param {CanvasRenderingContext2D} ctx @param {Scene} scene */
function paintTable(ctx, scene) {
  backdrop(ctx, blend(ctx.createLinearGradient(0, 0, 8, 8), ["#2b3630", "#1b231f"]));
  box(ctx, [0, 0, 8, 8], 0, blend(ctx.createRadialGradient(3.4, 3, 0.5, 4, 4, 6.4), ["#2f9763", "#1f7549"]));
  grid(ctx, 0, 9, "#12452c", 0.022);
  for (const x of [2, 6]) for (const y of [2, 6]) circle(ctx, x, y, 0.06, "#12452c");
  coordinates(ctx, scene, MARGIN, "#a9bcb0");
}

/**
 * A new disc is set down, and the flips spread out from it.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene
 */
function paintDiscs(ctx, { position, previous, progress, dark }) {
  const [lastX, lastY] = position.last_move ?? [0, 0];
  for (const { x, y, seat } of cells(position.board)) {
    if (!seat) continue;
    const before = previous.board[y][x];
    const distance = Math.max(Math.abs(x - lastX), Math.abs(y - lastY));
    const turned = before && before !== seat ? clamp((progress - 0.05 * distance) / 0.64) : 1;
    const landed = before ? 1 : easeOut(progress * 3);
    const scale = 1 + 0.12 * Math.sin(turned * Math.PI) + 0.25 * (1 - landed);
    inCell(ctx, x, y, { scale, squeeze: Math.max(0.06, Math.abs(Math.cos(turned * Math.PI))), alpha: landed }, () => {
      shadow(ctx, RADIUS);
      piece(ctx, turned < 0.5 ? before : seat, dark);
    });
  }
}

/** @type {Partial<Painter>} */
export default {
  view: (position) => framed(position, MARGIN),
  paint(ctx, scene) {
    const { last_move: last, current_turn: mover } = scene.position;
    paintTable(ctx, scene);
    for (const { cell } of scene.legal) circle(ctx, cell[0] + 0.5, cell[1] + 0.5, 0.12, DISCS[mover - 1].hint);
    paintDiscs(ctx, scene);
    if (last) circle(ctx, last[0] + 0.5, last[1] + 0.49, 0.075, "#f0523c");
    if (scene.hover) inCell(ctx, ...scene.hover.cell, { alpha: 0.55 }, () => piece(ctx, mover, scene.dark));
  },
  piece,
  tally: ({ score }, seat) => (score ? { value: score[seat - 1], unit: plural(score[seat - 1], "disc") } : null),
  sample: { board: diagram("........ ...o.... ..xoox.. .xxoxo.. ..oxxxo. ..ooxo.. ....x... ........") },
  duration: 420,
};
