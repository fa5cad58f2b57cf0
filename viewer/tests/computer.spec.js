import { expect, test } from "./support/fixtures.js";

/** The page must tell the result that the database holds. */
async function expectStoredResult(me, server, seat) {
  const [stored] = (await server.get("games")).games;
  expect(stored.reason).toBe("finished");
  await expect(me.status).toContainText(!stored.winner ? "Draw" : stored.winner === seat ? "You win" : "You lose");
  await expect(me.moves).toHaveCount(stored.plies);
}

for (const game of ["othello", "connect-four", "tic-tac-toe", "ultimate-tic-tac-toe"]) {
  test(`${game} is played to the end by clicks`, async ({ me, server }) => {
    await me.start("computer", { game }, { choices: ["Easy"] });
    await me.playOut();
    await expectStoredResult(me, server, 1);
  });
}

test("go is played to the end, on the chosen size and side", async ({ me, server }) => {
  await me.start("computer", { game: "go" }, { choices: ["5×5", "Easy", "White"] });
  await expect(me.page.getByRole("heading", { name: "Go 5×5" })).toBeVisible();
  await me.play((legal) => legal[0]);
  await me.playOut(async () => {
    const before = await me.moves.count();
    await me.press("Pass");
    await me.press("Yes, pass");
    await me.moves.nth(before).waitFor();
  });
  await expectStoredResult(me, server, 2);
});

test("a game against medium is two clicks from the front page", async ({ me }) => {
  await me.open("/");
  await me.press("Connect Four");
  await me.press("Start the game");
  await expect(me.status).toContainText("Your turn");
  await expect(me.player(2)).toContainText("medium");
});

for (const opponent of ["greedy", "level8", "max"]) {
  test(`${opponent} can be the opponent`, async ({ me }) => {
    await me.open("/play");
    await me.page.getByRole("radio", { name: "Other" }).check();
    await me.page.getByRole("combobox", { name: "Level or algorithm" }).selectOption(opponent);
    await me.press("Start the game");
    await expect(me.player(2)).toContainText(opponent);
  });
}

test("take back, restart, resign and rematch", async ({ me }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
  await expect(me.page.getByRole("button", { name: "Take back" })).toBeDisabled();
  await me.play("f5", (legal) => legal[0]);
  await expect(me.moves).toHaveCount(4);
  await me.press("Take back");
  await expect(me.moves).toHaveCount(2);
  await me.press("Restart");
  await me.press("Yes, restart");
  await expect(me.moves).toHaveCount(0);

  await me.play("d3");
  await me.awaitTurn();
  await me.press("Resign");
  await me.press("Keep playing");
  await me.press("Resign");
  await me.press("Yes, resign");
  await expect(me.status).toContainText("You lose");
  await expect(me.status).toContainText("Black resigned");

  await me.press("Rematch");
  await expect(me.player(2)).toContainText("you");
  await expect(me.player(1)).toContainText("1 win");
  await expect(me.page.getByText("Series 0–1")).toBeVisible();
  await me.play((legal) => legal[0]);
});

test("the game goes on after a reload, and after a visit to another page", async ({ me }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
  await me.play("f5");
  await me.page.reload();
  await expect(me.moves).toHaveCount(2);
  await me.play((legal) => legal[0]);
  await me.press("History");
  await expect(me.page.getByText("No games yet")).toBeVisible();
  await me.page.goBack();
  await expect(me.moves).toHaveCount(4);
  await me.play((legal) => legal[0]);
  await expect(me.moves.first()).toHaveText("f5");
});

test("with animations on, the computer's reply still arrives", async ({ newVisitor }) => {
  const me = await newVisitor({ reducedMotion: "no-preference" });
  await me.start("computer", { game: "connect-four" }, { choices: ["Easy"] });
  await me.play("4", "4");
  await expect(me.moves).toHaveCount(4);
  await expect
    .poll(async () => (await me.colourAt((legal) => ({ cell: [legal[3].cell[0], 5] })))[0])
    .toBeGreaterThan(200);
});
