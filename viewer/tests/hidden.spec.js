// Games in which each seat has secrets.

import { audit, SCREENS } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";
import { actionButtons, gameFile, hasColour } from "./support/loaded.js";

test.use({ flags: { game: gameFile("envelopes") } });

const COLOURS = [
  [255, 0, 0],
  [0, 0, 255],
];

const fields = (me) => me.page.locator(".table dd");
const viewButton = (me, name) => me.page.getByRole("radio", { name });

/** The seats whose marker is anywhere in the page or its storage, and those whose colour is on the canvas. */
async function secretsShown(me) {
  const text = await me.page.evaluate(
    () => new XMLSerializer().serializeToString(document) + JSON.stringify([localStorage, sessionStorage]),
  );
  const painted = await Promise.all(COLOURS.map((colour) => hasColour(me, colour)));
  return {
    written: [1, 2].filter((seat) => text.includes(`marker-${seat}`)),
    painted: [1, 2].filter((seat) => painted[seat - 1]),
  };
}

const expectSecrets = (me, written, painted = written) =>
  expect.poll(() => secretsShown(me)).toEqual({ written, painted });

/** Gives a function that returns all that the page has received since. */
function overhear({ page }) {
  const heard = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => heard.push(payload)));
  page.on("response", (response) => response.url().includes("/api/") && heard.push(response.text().catch(() => "")));
  return async () => (await Promise.all(heard)).join();
}

test("a person gets only their own secrets, and a spectator none, until the game is over", async ({
  me,
  newVisitor,
  agent,
}) => {
  const spectator = await newVisitor();
  const [heardByMe, heardBySpectator] = [me, spectator].map(overhear);
  await me.start("agent", { game: "envelopes" }, { choices: ["North"] });
  const other = await agent({ room: me.room, games: 1 });
  await spectator.open(`/room/${me.room}`);
  await me.awaitTurn();
  await expect(actionButtons(me)).toHaveText(["keep-marker-1"]);
  await me.board.click();
  await other.move("send-marker-2", { note: "marker-2" });
  await expect(me.moves).toHaveText(["send-marker-1", "secret"]);
  await expect(spectator.moves).toHaveText(["secret", "secret"]);
  await expect(spectator.page.locator(".moves li").last()).toContainText(/\d m?s/);
  await expect(me.page.locator(".commands > *")).toHaveText(["Restart", "Resign"]);
  await expect(spectator.page.locator(".commands > *")).toHaveText(["Replay"]);
  await me.press("Previous move");
  await expect(fields(me)).toHaveText(["marker-1 after 1"]);
  await expectSecrets(me, [1]);

  await me.page.reload();
  await expect(fields(me)).toHaveText(["marker-1 after 2"]);
  await expect(me.moves).toHaveCount(2);
  await me.press("Previous move");
  await expect(fields(me)).toHaveText(["closed after 1"]);
  await expect(me.status).toContainText("spectators");
  await me.press("Back to the game");
  await me.press("keep-marker-1");
  await expect(spectator.moves).toHaveCount(3);
  await expectSecrets(spectator, []);
  expect(await heardByMe()).toContain("marker-1");
  expect(await heardByMe()).not.toContain("marker-2");
  expect(await heardBySpectator()).not.toMatch(/marker-\d/);

  const tab = await me.newTab(`/room/${me.room}`);
  await expect(fields(tab)).toHaveText(["closed after 3"]);
  await tab.press("Play in this tab");
  await expect(fields(tab)).toHaveText(["marker-1 after 3"]);
  await expectSecrets(me, []);
  await tab.press("keep-marker-1");
  await expect(tab.status).toContainText("North: −2.5, South: 2.5");
  await expect(viewButton(tab, "North")).toBeChecked();

  await expect(spectator.moves).toHaveText(["send-marker-1", "send-marker-2", "keep-marker-1", "keep-marker-1"]);
  await viewButton(spectator, "South").check();
  await spectator.page.reload();
  await expect(spectator.moves).toHaveCount(4);
  await spectator.press("First position");
  await expect(fields(spectator)).toHaveText(["marker-2 after 0"]);
});

for (const [index, look] of ["picture", "board"].entries()) {
  test(`two people at one screen get a cover between their turns, with a ${look}`, async ({ newVisitor }) => {
    const me = await newVisitor({ ...SCREENS[index], reducedMotion: "no-preference" });
    const cover = me.page.locator(".handover");
    await me.start("local", { game: "envelopes" }, { choices: [look] });
    await expect(cover).toContainText("Player 1");
    await expectSecrets(me, []);
    await audit(me.page, ".handover");
    await me.press("Show my view");
    await me.board.focus();
    await me.press("keep-marker-1");
    await expect(fields(me)).toHaveText(["marker-1 after 1"]);
    await me.awaitTurn();
    await (look === "picture" ? me.board.click() : me.press("send-marker-1"));
    await expect(fields(me)).toHaveText(["marker-1 after 2"]);
    await expect(actionButtons(me)).toHaveCount(0);
    await expectSecrets(me, [1]);

    await me.press("Hide and hand over");
    await expect(cover).toContainText("Player 2");
    await expectSecrets(me, []);
    await me.press("Previous move");
    await expectSecrets(me, []);
    await me.press("Show my view");
    await expect(fields(me)).toHaveText(["marker-2 after 2"]);
    await me.press("First position");
    await expect(fields(me)).toHaveText(["marker-2 after 0"]);
    await expectSecrets(me, [2]);

    await me.page.reload();
    await expect(cover).toContainText("Player 2");
    await expectSecrets(me, []);
    await me.press("Resign");
    await expect(me.status).toContainText("Resign as South?");
    await me.press("Yes, resign");
    await expect(me.status).toContainText("North: 9, South: −9");
    await me.press("Rematch");
    await expect(cover).toContainText("Player 2 plays North");
    await expectSecrets(me, []);
  });
}

test("a replay switches between the views, and its address keeps the choice", async ({ me, server }) => {
  server.run("match", "random", "random", "--game", gameFile("envelopes"), "-n", "2");
  await me.open("/games");
  await expect(me.page.locator(".history .verdict").first()).toContainText("North: −2.5, South: 2.5");
  await me.page.locator(".history a").first().click();
  await expect(fields(me)).toHaveText(["closed after 4"]);
  await expect(me.page.locator(".tally b")).toHaveText(["−2.5", "2.5"]);
  await expect(me.page.locator(".commands > *")).toHaveText([/^Download/]);
  await viewButton(me, "South").check();
  await me.page.keyboard.press("ArrowLeft");
  await expect(me.page).toHaveURL(/\?move=3&view=2$/);
  await me.page.reload();
  await expect(fields(me)).toHaveText(["marker-2 after 3"]);
  await expect.poll(async () => (await secretsShown(me)).painted).toEqual([2]);
  await audit(me.page, ".view-switch");
});

test.describe("battleship", () => {
  test.use({ flags: { game: "battleship" } });

  test("the keyboard's cursor goes down and across a person's own picture", async ({ me, agent }) => {
    await me.start("agent", { game: "battleship" }, { choices: ["Player 1"] });
    await agent({ room: me.room });
    await me.awaitTurn();
    await me.board.focus();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowUp", "Enter"]) await me.page.keyboard.press(key);
    await expect(me.moves).toHaveText(["b2"]);
  });
});
