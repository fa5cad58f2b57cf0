// Solo games, and the results of games that are ranked by score.

import { Agent } from "./support/agent.js";
import { audit, SCREENS } from "./support/audit.js";
import { cells, teams, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";
import { gameFile } from "./support/loaded.js";

const game = gameFile("corridor");

test.use({ flags: { game } });

const commands = (me) => me.page.locator(".commands > *");
const headings = (me) => me.page.locator(".standings thead th");

async function walk(agent, ...moves) {
  for (const move of moves) await agent.move(move);
  return (await agent.gameOver()).game_id;
}

test("a person plays a solo game with the arrow keys, and finds it in the history", async ({ me }) => {
  await me.open("/play/friend?game=corridor");
  await expect(me.page.locator(".modes a")).toHaveText(["Play yourself", "Watch your own agent", "Watch the computer"]);
  await expect(me.page.locator(".settings .field")).toHaveText(["Your name"]);
  await me.press("Start the game");
  await me.awaitTurn();
  await expect(me.page.locator(".player:visible")).toHaveCount(1);
  await expect(commands(me)).toHaveText(["Restart", "Resign"]);
  await me.page.keyboard.press("ArrowLeft");
  await expect(me.notice).toContainText("cannot go that way");
  for (const [index, key] of ["Right", "Left", "Right", "Right", "Right"].entries()) {
    await me.awaitTurn();
    await me.page.keyboard.press(`Arrow${key}`);
    await expect(me.moves).toHaveCount(index + 1);
  }
  await expect(me.moves).toHaveText(["E", "W", "E", "E", "E"]);
  await expect(me.status.locator("strong")).toHaveText("Score 5");
  await me.page.keyboard.press("ArrowLeft");
  await expect(me.player(1).locator(".tally b")).toHaveText("−4");
  await me.press("Back to the game");

  await me.press("Play again");
  await me.awaitTurn();
  await me.resign();
  await expect(me.status.locator("strong")).toHaveText("Score −20");
  await me.open("/games?game=corridor");
  await expect(me.page.locator(".history .verdict")).toHaveText([/^Score −20.* resigned$/, "Score 5"]);
  await expect(me.page.getByLabel("Opponent")).toBeHidden();
  await expect(me.page.locator("[name=result] option:enabled")).toHaveText(["Any result", "Forfeit", "Aborted"]);
});

test("the lines of a text view stay whole on a phone", async ({ newVisitor }) => {
  const me = await newVisitor(SCREENS[1]);
  await me.start("computer", { game: "corridor" });
  await me.press("E");
  const map = me.page.locator("dd.rows");
  await expect.poll(() => map.innerText()).toMatch(/^#{60}\n @\n#{60}$/);
  expect(
    await map.evaluate((text) => Math.round(text.clientHeight / parseFloat(getComputedStyle(text).lineHeight))),
  ).toBe(3);
  await audit(me.page, ".text-view");
});

test("a visitor watches their own agent and a built-in one, and the leaderboard has the means", async ({
  me,
  agent,
}) => {
  await me.start("agent", { game: "corridor" });
  await expect(me.page.locator(".cover code").first()).toContainText(`--room ${me.room}`);
  const ada = await agent({ room: me.room, name: "ada" });
  await ada.move("E");
  await expect(me.moves).toHaveText(["secret"]);
  await walk(ada, "E", "E");
  await walk(ada, "E", "W", "E", "E", "E");
  await expect(me.page.getByRole("link", { name: "Last game" })).toBeVisible();

  await me.open("/leaderboard");
  await expect(headings(me)).toHaveText(["#", "Agent", /^Mean score/, "Games", "Forfeits"]);
  await expect(me.page.locator("td.rating b")).toHaveText(/^\+?6(\.0+)?$/);
  await audit(me.page, ".standings");

  await me.start("watch", { game: "corridor" });
  await expect(me.player(1)).toContainText("random");
});

test("a solo tournament keeps its games secret until it is finished, and ranks by mean score", async ({
  me,
  server,
}) => {
  const entries = [{ name: "ada", remote: true }, ...teams(1)];
  await server.watch("tournament", tournament(server, entries, { game }), "--port=0", "--jobs=2", "--keep-serving");
  const ada = await Agent.join(await server.printed(/(?<=ada +)ws:\S+/));
  const id = await walk(ada, "E", "E", "E");
  await me.open("/");
  await expect(me.page.locator(".live-boards")).toContainText("secret");
  await expect(me.page.locator(".room-card", { hasText: "ada" }).locator(".piece")).toHaveCount(1);
  await audit(me.page, ".standings");

  const replay = await me.newTab(`/game/${id}`);
  await expect(replay.moves).toHaveText(["secret", "secret", "secret"]);
  await expect(replay.status).toContainText(/Score 7.*until the event is finished/);
  await expect(commands(replay)).toHaveText(["Standings"]);
  await expect(replay.page.getByRole("radio")).toHaveCount(0);

  await walk(ada, "E", "E", "E");
  await expect(me.page.locator(".progress b")).toHaveText("Finished");
  const { printed } = await server.get("events/last");
  const [first] = await cells(me.page.locator(".standings tbody tr"));
  expect(first).toEqual(["1", "ada", `${printed[0].mean} ${printed[0].interval}`, "2"]);
  await expect(me.page.locator(".crosstable")).toHaveCount(0);
  await replay.page.reload();
  await expect(replay.moves).toHaveText(["E", "E", "E"]);
  await expect(commands(replay).last()).toContainText("Download");
});

test("events of two seats show mean scores in place of Elo and points", async ({ newVisitor, server }) => {
  const me = await newVisitor(SCREENS[1]);
  server.run("tournament", tournament(server, teams(2), { game: gameFile("envelopes") }));
  await me.open("/event/last");
  await expect(headings(me)).toHaveText(["#", "Agent", /^Mean score/, "Games", "Won", "Drawn", "Lost", "Forfeits"]);
  await expect(me.page.locator(".crosstable a")).toHaveText(["0", "0"]);

  server.run("match", "random", "random", "--game", game, "-n", "4");
  await me.open("/event/last");
  const { printed } = await server.get("events/last");
  await expect(me.page.locator(".mean-bars b")).toHaveText(printed.map(({ mean }) => mean));
  await audit(me.page, ".mean-bars");
});
