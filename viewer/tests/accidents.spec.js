// No slip of a finger or a key destroys a game.

import { expect, test } from "./support/fixtures.js";

const button = (me, name) => me.page.getByRole("button", { name, exact: true });

test("Restart asks first, and neither Escape nor a double click agrees", async ({ me, server }) => {
  await me.start("local", { game: "othello" });
  await me.play("f5");
  for (const command of ["Restart", "Resign"]) {
    await button(me, command).dblclick();
    await expect(button(me, "Keep playing")).toBeVisible();
    await me.page.keyboard.press("Escape");
    await me.awaitTurn();
  }
  await me.play("d6");
  await expect(me.moves).toHaveText(["f5", "d6"]);
  expect((await server.get("games")).games).toEqual([]);
});

test("the keyboard's focus goes to the board after Keep playing and after Rematch", async ({ me }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy", "Black"] });
  await me.play("f5");
  await button(me, "Resign").press("Enter");
  await expect(button(me, "Keep playing")).toBeFocused();
  await me.page.keyboard.press("Enter");
  await expect(me.board).toBeFocused();
  await me.resign();
  await button(me, "Rematch").press("Enter");
  await me.awaitTurn();
  await expect(me.board).toBeFocused();
});

test("at one screen a double click plays one move, and each quick press takes one back", async ({ me }) => {
  await me.start("local", { game: "connect-four" });
  await me.awaitTurn();
  await expect(button(me, "Take back")).toBeDisabled();
  await me.board.hover({ position: await me.locate("4") });
  for (const clickCount of [1, 2]) {
    await me.page.mouse.down({ clickCount });
    await me.page.mouse.up({ clickCount });
    await expect(me.status).toContainText("Yellow to move");
    await me.awaitTurn();
  }
  await me.play("1", "2", "3");
  await expect(me.moves).toHaveText(["4", "1", "2", "3"]);
  await button(me, "Take back").click({ clickCount: 3 });
  await expect(me.moves).toHaveText(["4"]);
  await me.play("7");
});

test.describe("with an increment", () => {
  test.use({ flags: { clock: "10m+5m" } });

  test("a take-back gains no time", async ({ me }) => {
    await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
    await me.play("f5");
    await expect(me.player(1).getByRole("timer")).toHaveText(/^1[2-4]:/);
    await me.press("Take back");
    await expect(me.moves).toHaveCount(0);
    await expect(me.player(1).getByRole("timer")).toHaveText(/^[7-9]:/);
  });
});
