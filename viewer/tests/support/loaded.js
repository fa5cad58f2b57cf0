// Playing a loaded game, whose actions are chosen spot by spot.

import { expect } from "@playwright/test";
import { fileURLToPath } from "node:url";

export const gameFile = (name) => fileURLToPath(new URL(`../games/${name}.py`, import.meta.url));

export const actionButtons = (me) => me.page.locator(".actions button");

/** Where on the canvas a cell is, or the shape of an action. `shift` is in cells. */
export function pointAt({ page }, position, name, shift = [0, 0]) {
  return page.evaluate(
    async ([position, name, [dx, dy]]) => {
      const canvas = document.querySelector(".stage > canvas");
      const surface = (await import("/js/loaded/surface.js")).surfaceOf(position);
      const [{ x, y }, { left, top, side }] = [surface.spotNamed(name), surface.view];
      return { x: ((x + dx - left) * canvas.clientWidth) / side, y: ((y + dy - top) * canvas.clientWidth) / side };
    },
    [position, name, shift],
  );
}

/** The same in the window, for the mouse or a finger. */
export async function windowPointAt(me, name) {
  const [{ x, y }, box] = [await pointAt(me, await me.position(), name), await me.board.boundingBox()];
  return { x: box.x + x, y: box.y + y };
}

export async function clickOn(me, ...names) {
  const position = await me.position();
  for (const name of names) await me.board.click({ position: await pointAt(me, position, name) });
}

export async function tapOn(me, name) {
  await me.board.tap({ position: await pointAt(me, await me.position(), name) });
}

/** Waits for a turn, clicks through an action, and waits until it shows. */
export async function playAction(me, action) {
  await me.awaitTurn();
  const before = await me.moves.count();
  await clickOn(me, ...action.split(/[-/]/));
  await expect(me.moves.nth(before)).toHaveText(action);
}

/** The canvas's colour there. By default the position is the room's. */
export async function colourOn(me, name, shift, position) {
  return me.colourOf(await pointAt(me, position ?? (await me.position()), name, shift));
}

/** Whether the canvas has this colour anywhere. */
export const hasColour = (me, colour) =>
  me.board.evaluate((canvas, colour) => {
    const probe = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    probe.drawImage(canvas, 0, 0);
    const { data } = probe.getImageData(0, 0, canvas.width, canvas.height);
    return data.some((_, at) => at % 4 === 0 && colour.every((value, channel) => data[at + channel] === value));
  }, colour);
