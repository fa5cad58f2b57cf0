import { expect, test } from "./support/fixtures.js";
import { actionButtons, clickOn, colourOn, playAction, tapOn, windowPointAt } from "./support/loaded.js";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const isGreen = ([red, green]) => green > red + 20;
const isWhite = (colour) => colour.every((channel) => channel > 215);
const hasHint = async (me, name) => isGreen(await colourOn(me, name));

async function begin(me, game) {
  await me.start("local", { game });
  await me.awaitTurn();
}

/** Presses on one cell, and holds the mouse over another. */
async function hold(me, from, to) {
  const [start, end] = [await windowPointAt(me, from), await windowPointAt(me, to)];
  await me.page.mouse.move(start.x, start.y);
  await me.page.mouse.down();
  await me.page.mouse.move(end.x, end.y, { steps: 4 });
}

async function drag(me, from, to) {
  await hold(me, from, to);
  await me.page.mouse.up();
}

test.describe("breakthrough", () => {
  test.use({ flags: { game: "breakthrough" } });

  test("row 1 is at the bottom", async ({ me }) => {
    await begin(me, "breakthrough");
    const { width } = await me.board.boundingBox();
    for (const y of [0.78, 0.67]) await me.board.click({ position: { x: 0.1 * width, y: y * width } });
    await expect(me.moves).toHaveText(["a2-a3"]);
  });

  test("a chosen piece shows where it can go, until the choice is cancelled", async ({ me }) => {
    await begin(me, "breakthrough");
    const ways = {
      escape: () => me.page.keyboard.press("Escape"),
      button: () => me.press("Cancel"),
      "the same piece": () => clickOn(me, "d2"),
      "another cell": () => clickOn(me, "h6"),
      "the page": () => me.page.locator("h1").click(),
      "another piece": () => clickOn(me, "g2"),
    };
    for (const [way, cancel] of Object.entries(ways)) {
      await clickOn(me, "d2");
      await expect.poll(() => hasHint(me, "c3")).toBe(true);
      expect(await hasHint(me, "d4")).toBe(false);
      await cancel();
      await expect.poll(() => hasHint(me, "c3"), way).toBe(false);
    }
    await clickOn(me, "h3");
    await expect(me.moves).toHaveText(["g2-h3"]);
  });

  test("a piece is dragged, and goes back if it is dropped where it cannot go", async ({ me }) => {
    await begin(me, "breakthrough");
    await hold(me, "d2", "d5");
    await expect.poll(async () => isWhite(await colourOn(me, "d5"))).toBe(true);
    await me.page.mouse.up();
    await expect.poll(async () => isWhite(await colourOn(me, "d2"))).toBe(true);
    await expect(actionButtons(me)).toHaveCount(0);

    await hold(me, "d2", "d3");
    await me.page.keyboard.press("Escape");
    await me.page.mouse.up();
    await drag(me, "e2", "f3");
    await expect(me.moves).toHaveText(["e2-f3"]);
  });

  test("a finger taps, cancels and drags", async ({ newVisitor }) => {
    const me = await newVisitor(PHONE);
    await begin(me, "breakthrough");
    await tapOn(me, "a2");
    await actionButtons(me).tap();
    await expect(actionButtons(me)).toHaveCount(0);
    for (const name of ["b2", "b3"]) await tapOn(me, name);
    await expect(me.moves).toHaveText(["b2-b3"]);

    await me.awaitTurn();
    const [from, to] = [await windowPointAt(me, "e7"), await windowPointAt(me, "e6")];
    const screen = await me.page.context().newCDPSession(me.page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", from);
    for (const part of [0.25, 0.5, 0.75, 1]) {
      await touch("touchMove", { x: from.x, y: from.y + part * (to.y - from.y) });
    }
    await touch("touchEnd");
    await expect(me.moves).toHaveText(["b2-b3", "e7-e6"]);
  });

  test("the keyboard plays, and a screen reader is told each step", async ({ me }) => {
    await begin(me, "breakthrough");
    const said = me.spoken.locator("p").last();
    await me.board.focus();
    await expect(said).toHaveText("d5, empty");
    for (let step = 0; step < 3; step++) await me.page.keyboard.press("ArrowDown");
    await expect(said).toHaveText("d2, White, legal");
    await me.page.keyboard.press("Enter");
    await expect(said).toHaveText("d2 chosen. Next: c3, d3, e3. Escape cancels.");
    await me.page.keyboard.press("ArrowUp");
    await expect(said).toHaveText("d3, empty, legal");
    await me.page.keyboard.press("Space");
    await expect(said).toHaveText("White d2-d3");
  });

  test("a game against the computer goes on after a reload", async ({ me }) => {
    await me.start("computer", { game: "breakthrough" }, { choices: ["Easy", "White"] });
    await playAction(me, "a2-a3");
    await me.awaitTurn();
    await me.page.reload();
    await expect(me.moves).toHaveCount(2);
    await me.press("Previous move");
    await me.press("Back to the game");
    await playAction(me, "h2-h3");
  });

  test("a piece slides to its cell", async ({ newVisitor }) => {
    const me = await newVisitor({ reducedMotion: "no-preference" });
    await begin(me, "breakthrough");
    await clickOn(me, "d2");
    // With the page's clock in the test's hands, the slide can be seen at any speed of the machine.
    await me.page.evaluate(() => (performance.now = () => window.time ?? 0));
    await clickOn(me, "d3");
    await expect(me.moves).toHaveCount(1);
    await me.page.evaluate(() => (window.time = 80));
    const piece = () => Promise.all([0, -0.5, -1].map(async (y) => isWhite(await colourOn(me, "d2", [0, y]))));
    await expect.poll(piece).toEqual([false, true, false]);
    await me.page.evaluate(() => (window.time = 1000));
    await expect.poll(piece).toEqual([false, false, true]);
  });
});

test.describe("amazons", () => {
  test.use({ flags: { game: "amazons" } });

  test("a queen is dragged, and shoots at the cell that it has left", async ({ me }) => {
    await begin(me, "amazons");
    await drag(me, "d1", "d7");
    await expect.poll(() => hasHint(me, "g7")).toBe(true);
    await clickOn(me, "d1");
    await expect(me.moves).toHaveText(["d1-d7/d1"]);
    await me.awaitTurn();
    await drag(me, "a7", "b7");
    await drag(me, "b7", "b2");
    await expect(me.moves).toHaveText(["d1-d7/d1", "a7-b7/b2"]);
  });

  test("a half-chosen move is dropped on a take-back, a step back, a reload and Back", async ({ me }) => {
    await begin(me, "amazons");
    await playAction(me, "d1-d2/d3");
    await playAction(me, "a7-b7/c7");
    const interruptions = [
      async () => {
        await me.page.keyboard.press("ArrowLeft");
        await me.page.keyboard.press("End");
      },
      () => me.page.reload(),
      async () => {
        await me.press("History");
        await expect(me.page.locator("h1")).toHaveText("Game history");
        await me.page.goBack();
      },
      () => me.page.getByRole("button", { name: "Take back" }).press("Enter"),
    ];
    await me.awaitTurn();
    for (const interrupt of interruptions) {
      await clickOn(me, "g1", "g5");
      await expect(actionButtons(me)).toHaveText(["Cancel"]);
      await interrupt();
      await me.awaitTurn();
      await expect(actionButtons(me)).toHaveCount(0);
    }
    await expect(me.moves).toHaveCount(1);
    await playAction(me, "j7-i7/h7");
  });

  test("a half-chosen move outlasts a friend's chat line", async ({ me, newVisitor }) => {
    const friend = await newVisitor();
    await me.start("friend", { game: "amazons" }, { choices: ["White"], name: "Ada" });
    await friend.join(me.room, "Bo");
    await me.awaitTurn();
    await me.press("Chat");
    await clickOn(me, "g1", "g5");
    await friend.say("hurry up");
    await expect(me.chat).toContainText("hurry up");
    await clickOn(me, "h5");
    await expect(friend.moves).toHaveText(["g1-g5/h5"]);
  });
});

test.describe("hex", () => {
  test.use({ flags: { game: "hex" } });

  test("on cells narrower than a finger, the first tap only aims", async ({ newVisitor }) => {
    const me = await newVisitor(PHONE);
    await begin(me, "hex");
    for (const name of ["c3", "d3", "d3"]) await tapOn(me, name);
    await expect(me.moves).toHaveText(["d3"]);
  });
});
