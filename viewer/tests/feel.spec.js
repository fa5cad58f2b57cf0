import { expect, test } from "./support/fixtures.js";

test("the pointer previews a legal move, and an illegal click is explained and never sent", async ({ me, server }) => {
  await me.start("local", { game: "othello" });
  await me.awaitTurn();
  const felt = await me.colourAt("f5", [0.3, 0.5]);
  await me.board.hover({ position: await me.locate("f5") });
  await expect(me.board).toHaveCSS("cursor", "pointer");
  await expect.poll(() => me.colourAt("f5", [0.3, 0.5])).not.toEqual(felt);

  for (const move of ["a1", "b1", "c1"]) {
    await me.click(move);
    await expect(me.notice).toHaveText(`${move} is not allowed: it flips no disc`);
  }
  await expect(me.board).toHaveCSS("cursor", "not-allowed");
  await me.play("f5");
  expect(await me.notice.isHidden(), "a move clears the notice at once").toBe(true);
  expect((await server.room(me.room)).players[0].fault).toBeNull();
});

test("a click out of turn does nothing", async ({ me, server, agent }) => {
  await me.start("agent", { game: "tic-tac-toe" }, { choices: ["O"] });
  const slow = await agent({ room: me.room, name: "slow" });
  await expect(me.status).toContainText("slow is thinking");
  await me.click("b2");
  await slow.move([0, 0]);
  await me.play("c3");
  const { moves, players } = await server.room(me.room);
  expect([moves, players[1].fault]).toEqual(["a1 c3", null]);
});

test("a skipped turn is told", async ({ me }) => {
  await me.start("local", { game: "othello", opening: "d3 c3 b3 b2 f5 a3 a1" });
  await me.play("c1");
  await expect(me.notice).toHaveText("Black cannot move, so the turn is skipped.");
  await expect(me.status).toContainText("White to move");
});

test("a cell's edge is that cell, also after the canvas has moved", async ({ me }) => {
  await me.start("local", { game: "tic-tac-toe" });
  await me.play("a1");
  await me.awaitTurn();
  const before = await me.board.boundingBox();
  await me.page.setViewportSize({ width: 1137, height: 700 });
  const after = await me.board.boundingBox();
  expect([after.x === before.x, after.width]).toEqual([false, before.width]);
  await me.board.click({ position: await me.locate("b2", [0.015, 0.985]) });
  await expect(me.moves).toHaveText(["a1", "b2"]);
});

test("a whole game is played by keyboard, and announced", async ({ me }) => {
  const type = async (keys) => {
    for (const key of keys.split(" ")) await me.page.keyboard.press(key);
  };
  await me.open("/play/local?game=tic-tac-toe");
  await me.page.getByLabel("Second player").press("Enter");
  await me.awaitTurn();
  await type("Tab");
  await expect(me.board).toBeFocused();
  await expect(me.spoken).toContainText("b2, empty, legal");
  const turns = [
    "Enter",
    "ArrowLeft Space",
    "ArrowUp Enter",
    "ArrowRight Enter",
    "ArrowRight ArrowDown ArrowDown Enter",
  ];
  for (const [played, keys] of turns.entries()) {
    await me.awaitTurn();
    await type(keys);
    await expect(me.moves).toHaveCount(played + 1);
  }
  await expect(me.spoken).toContainText("X c3");
  await expect(me.spoken).toContainText("Player 1 wins");
});

test("on a small, dense screen the board is sharp, and a tap on a small point only aims", async ({ newVisitor }) => {
  const me = await newVisitor({ viewport: { width: 360, height: 740 }, deviceScaleFactor: 3, hasTouch: true });
  await me.start("local", { game: "go" }, { choices: ["19×19"] });
  await me.awaitTurn();
  await expect(me.board).toHaveJSProperty("width", 3 * (await me.board.boundingBox()).width);
  for (const point of ["Q16", "D4", "D4"]) await me.board.tap({ position: await me.locate(point) });
  await expect(me.moves).toHaveText(["D4"]);

  await me.start("local", { game: "othello" });
  await me.awaitTurn();
  await me.board.tap({ position: await me.locate("f5") });
  await expect(me.moves).toHaveText(["f5"]);
});

test("moves rise in pitch, results have tunes of their own, and mute is remembered", async ({ me, agent }) => {
  await me.page.addInitScript(() => {
    window.pitches = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
      window.pitches.push(this.frequency.value);
      start.call(this, when);
    };
  });
  const heard = () => me.page.evaluate(() => window.pitches.splice(0));
  const rising = (pitches) => pitches.length > 1 && pitches.every((pitch, at) => !at || pitch > pitches[at - 1]);

  await me.start("agent", { game: "tic-tac-toe" }, { choices: ["X"] });
  const other = await agent({ room: me.room });
  await me.play("a1");
  await other.move();
  await me.play("c3");
  expect(rising(await heard())).toBe(true);
  await other.resignAfter(3);
  await expect(me.status).toContainText("You win");
  expect(rising(await heard())).toBe(true);

  await me.press("Rematch");
  await me.press("Resign");
  await me.press("Yes, resign");
  await expect(me.status).toContainText("You lose");
  expect(rising((await heard()).reverse())).toBe(true);

  await me.press("Mute");
  await me.page.reload();
  await expect(me.page.getByRole("button", { name: "Mute" })).toHaveAttribute("aria-pressed", "true");
  await me.press("Rematch");
  await me.play("a1");
  expect(await heard()).toEqual([]);
});

for (const viewport of [
  { width: 360, height: 740 },
  { width: 1920, height: 1080 },
]) {
  test(`nothing moves from waiting to result, at ${viewport.width} px`, async ({ newVisitor, agent }) => {
    const me = await newVisitor({ viewport });
    const layout = () =>
      me.page
        .locator(".table > *")
        .evaluateAll((parts) =>
          parts.map((part) => [part.offsetLeft, part.offsetTop, part.offsetWidth, part.offsetHeight]),
        );
    await me.start("agent", { game: "tic-tac-toe" });
    const waiting = await layout();
    const other = await agent({ room: me.room, name: "W".repeat(64) });
    await me.play("a1");
    await other.move([0, 0]);
    await other.move([1, 1], { eval: 1, note: "long ".repeat(500) });
    await me.awaitTurn();
    expect(await layout()).toEqual(waiting);
    await other.resignAfter(2);
    await expect(me.status).toContainText("You win");
    expect(await layout()).toEqual(waiting);
    expect((await me.board.boundingBox()).width).toBeGreaterThan(0.88 * Math.min(viewport.width, viewport.height));
  });
}
