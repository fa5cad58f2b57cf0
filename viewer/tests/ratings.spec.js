import { MARKUP, names, record, teams } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

test("it opens on a game that has been played, and goes page by page", async ({ me, server }) => {
  server.import(
    "games.jsonl",
    teams(51)
      .map(({ name }) => record(name, [MARKUP, name], 1))
      .join("\n"),
  );
  await me.open("/leaderboard");
  await expect(me.page.getByLabel("Game")).toHaveValue("tic-tac-toe");
  await expect(names(me)).toHaveCount(50);
  await expect(me.page.locator(".leader")).toContainText(MARKUP);
  await expect(me.page.locator(".footnote")).toContainText("52 agents, rated over 51 games");
  await me.press("Next");
  await expect(names(me)).toHaveText(["team-8", "team-9"]);
  await names(me).last().click();
  await expect(me.page.locator(".history li")).toHaveCount(1);

  await me.open("/leaderboard?game=connect4");
  await expect(me.page.getByLabel("Game")).toHaveValue("connect-four");
  await expect(me.page.locator(".empty")).toContainText("Nobody is rated yet");
});

test("groups are rated apart, and the one with the levels by its lead over random", async ({ me, server }) => {
  server.run("match", "level2", "random", "--game=ttt", "-n", "4");
  server.run("match", "greedy", "random", "--game=ttt", "-n", "4");
  server.import("games.jsonl", record("visit", ["random", "bo"], 1, { built_in: [false, false] }));
  const { standings } = await server.get("leaderboard?game=ttt");
  await me.open("/leaderboard?game=ttt");
  await expect(names(me)).toHaveText(standings.map(({ name }) => name));
  const shown = await me.page.locator("td.rating b").allTextContents();
  shown.forEach((elo, index) => expect(Math.abs(elo - standings[index].ladder_elo)).toBeLessThanOrEqual(0.5));
  await expect(me.page.locator(".standings tr", { hasText: "level2" }).locator("td.rating small")).toHaveText("fixed");
  await expect(me.page.locator(".standings .badge")).toHaveText(Array(3).fill("built-in"));

  await me.page.getByLabel("Group").selectOption("2");
  await expect(names(me)).toHaveText(["random (visitor)", "bo"]);
  await names(me).first().click();
  await expect(me.page.getByRole("searchbox", { name: "Player" })).toHaveValue("random");
});
