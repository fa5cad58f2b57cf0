// What a table tells, and that all of it can be read.

import { Agent } from "./support/agent.js";
import { expect, test } from "./support/fixtures.js";

const PHONE = { viewport: { width: 360, height: 640 } };

/** The text must be there, with none of it cut off. */
async function expectWhole(element, text) {
  await expect(element).toContainText(text);
  const overflow = (part) => [part.scrollWidth > part.clientWidth + 1, part.scrollHeight > part.clientHeight + 1];
  expect(await element.evaluate(overflow)).toEqual([false, false]);
}

test.describe("with a game clock and a limit on each move", () => {
  test.use({ flags: { clock: "10m", "move-time": "5s" } });

  test("both are shown, and the one that ran out shows zero", async ({ me, pair }) => {
    await me.open("/room/timed");
    await expect(me.board).toBeVisible();
    await pair({ room: "timed" });
    await expect(me.player(2).getByRole("timer")).toHaveText(["10:00", "move 0:05.0"]);
    await expect(me.status).toContainText("Black ran out of time");
    await expect(me.player(1).getByRole("timer")).toHaveText(["9:55", "move 0:00.0"]);
  });
});

test("the series' score keeps its order when the players swap sides", async ({ me, newVisitor }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
  const onlooker = await newVisitor();
  await onlooker.open(`/room/${me.room}`);
  await me.resign();
  for (const next of ["Rematch", null]) {
    await expect(me.page.locator(".heading")).toContainText("Series 0–1");
    await expect(onlooker.page.locator(".heading")).toContainText("Series 1–0 for easy");
    if (next) await me.press(next);
    await expect(onlooker.player(1)).toContainText("easy");
  }
});

test("komi and handicap are shown, live and in the replay", async ({ me }) => {
  await me.start("local", { game: "go", options: '{"size":9,"komi":0.5,"handicap":3}' });
  await me.resign();
  for (const page of [/\/room\//, /\/game\//]) {
    await expect(me.page).toHaveURL(page);
    await expectWhole(me.player(1).locator(".facts"), "handicap 3");
    await expectWhole(me.player(2).locator(".facts"), "komi 0.5");
    if (page.test("/room/")) await me.press("Replay");
    await expect(me.page.getByText("Download")).toBeVisible();
  }
});

test("a skipped turn stays in the list of moves, live and in the replay", async ({ me }) => {
  const expectSkip = async () => {
    await expect(me.page.locator(".moves li:has(.skip)")).toHaveText([/^8c1.*Black cannot move/]);
    await expect(me.player(1)).toContainText("turn skipped");
  };
  await me.start("local", { game: "othello", opening: "d3 c3 b3 b2 f5 a3 a1" });
  await me.play("c1");
  await expectSkip();
  await me.resign();
  await me.press("Replay");
  await expect(me.page.getByText("Download")).toBeVisible();
  await expectSkip();
});

test("the whole cause of an illegal move is shown, on a phone too", async ({ newVisitor, agent }) => {
  const me = await newVisitor(PHONE);
  await me.start("agent", { game: "othello" }, { choices: ["White"] });
  const mine = await agent({ room: me.room, name: "si2-2026-turma-p1-grupo-11" });
  await mine.move([7, 7]);
  await expect(me.player(1).getByText("p1-grupo-11", { exact: true })).toBeInViewport({ ratio: 0.99 });
  await expectWhole(me.page.locator(".troubles p"), "h8 [7,7] is illegal: it flips no disc");
  await mine.move([7, 7]);
  await mine.move([7, 7]);
  await expectWhole(me.status.locator("p"), /made illegal moves.*it flips no disc/);
  await expectWhole(me.status, "You win");
});

test("the room says why a person's own agent was refused, or crashed", async ({ me, server, agent }) => {
  await me.start("agent", { game: "connect-four" });
  await Agent.refusal(server.agentUrl, { room: me.room, game: "othello" });
  await expect(me.status).toContainText(`Room ${me.room} plays connect-four`);
  const mine = await agent({ room: me.room });
  await me.play("4");
  await expect(me.page.locator(".troubles")).toBeEmpty();
  mine.leave("ZeroDivisionError: division by zero");
  await expect(me.status).toContainText("ZeroDivisionError: division by zero");
});

test("the form keeps its answers when the game is changed", async ({ me }) => {
  const radio = (name) => me.page.getByRole("radio", { name, exact: true });
  await me.open("/play?game=othello");
  for (const choice of ["Hard", "White", "Connect Four"]) await radio(choice).check();
  for (const choice of ["Hard", "Yellow"]) await expect(radio(choice)).toBeChecked();
  await radio("Other").check();
  await me.page.getByRole("combobox", { name: "Level or algorithm" }).selectOption("level3");
  await radio("Othello").check();
  await me.press("Start the game");
  await expect(me.player(1)).toContainText("level3");
});

test("a spectator who has stepped back stays in that game, and then has a link to it", async ({ me, pair }) => {
  const [ada, bo] = await pair({ game: "tic-tac-toe", room: "live", games: 2 });
  await ada.move([0, 0]);
  await bo.move([1, 1]);
  await me.open("/room/live");
  await expect(me.moves).toHaveCount(2);
  await me.page.keyboard.press("ArrowLeft");
  await ada.move([2, 2]);
  const id = await bo.resignAfter(3);
  await bo.move([0, 2]);
  await expect(me.status).toContainText(/ada wins.*next game/);
  await expect(me.moves).toHaveText(["a1", "b2", "c3"]);
  await expect(me.currentMove).toHaveText("a1");
  await expect(me.page.getByRole("link", { name: "Replay" })).toHaveAttribute("href", `/game/${id}`);
  await me.press("Go to the live game");
  await expect(me.moves).toHaveText(["a3"]);
  await expect(me.page.getByRole("link", { name: "Last game" })).toHaveAttribute("href", `/game/${id}`);
});

test("at 360×640 the board, the commands and the stepper are all in sight", async ({ newVisitor }) => {
  const me = await newVisitor(PHONE);
  const expectInSight = async (...names) => {
    expect(await me.page.evaluate(() => scrollY)).toBe(0);
    const buttons = [...names, "Previous move"].map((name) => me.page.getByRole("button", { name, exact: true }));
    for (const part of [me.board, me.status, ...buttons]) await expect(part).toBeInViewport({ ratio: 1 });
  };
  await me.start("local", { game: "go" });
  await me.play("E5");
  await expectInSight("Pass", "Take back", "Resign");
  expect((await me.board.boundingBox()).width).toBeGreaterThan(300);
  for (let pass = 0; pass < 2; pass++) {
    await me.awaitTurn();
    await me.press("Pass");
    await expectInSight("Yes, pass");
    await me.press("Yes, pass");
    await expect(me.moves).toHaveCount(2 + pass);
  }
  await expectInSight("Rematch");
});
