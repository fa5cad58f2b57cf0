import { Agent } from "./support/agent.js";
import { audit, SCREENS } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";

const MARKUP = "<b>x</b>";
const BROKEN = { name: "<i>broken</i>", command: "false" };

/** Writes a tic-tac-toe tournament of two games for each pairing. */
function tournament(server, agents, settings) {
  const keys = (table) => Object.entries(table).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  const head = keys({ game: "tic-tac-toe", games: 2, openings: "none", ...settings });
  return server.write("class.toml", [...head, ...agents.flatMap((agent) => ["[[agents]]\n", ...keys(agent)])].join(""));
}

const teams = (count) => Array.from({ length: count }, (_, index) => ({ name: `team-${index}`, builtin: "random" }));

/** A stored tic-tac-toe game that ended before its first move. */
function record(id, players, winner, reason = "resign") {
  const unplayed = { moves: "", opening_plies: 0, board: Array(3).fill([0, 0, 0]), times_ms: [], info: [] };
  return JSON.stringify({ format: 1, id, game: "tic-tac-toe", options: {}, players, winner, reason, ...unplayed });
}

const names = (me) => me.page.locator(".standings tbody th bdi");

test.describe("on a server that ends with its event", () => {
  test.use({ expectedComplaints: /Failed to load resource: net::ERR_(CONNECTION|EMPTY)/ });

  /** Starts a tournament between two scripted agents, whose games go as the test says. */
  async function remoteFinal(server, games) {
    const entries = ["ada", MARKUP].map((name) => ({ name, remote: true }));
    await server.watch("tournament", tournament(server, entries, { games }), "--port=0", "--jobs=1");
    const urls = await Promise.all(entries.map(({ name }) => server.printed(new RegExp(`(?<=${name} +)ws:\\S+`))));
    return () => Promise.all(urls.map((url) => Agent.join(url)));
  }

  /** The loser resigns on its own turn, since an agent that owes a move is given no new game. */
  async function lose(loser, winner) {
    const { current_turn: turn } = await loser.next(({ type }) => type === "state");
    if (turn !== loser.setup.player_id) {
      await winner.move();
      await loser.next(({ type }) => type === "state");
    }
    loser.send({ action: "resign" });
    await winner.gameOver();
  }

  test("the front page follows the boards and standings, and keeps them when the server goes", async ({
    newVisitor,
    server,
  }) => {
    const join = await remoteFinal(server, 4);
    const me = await newVisitor({ reducedMotion: "no-preference" });
    const progress = me.page.locator(".progress");
    await me.page.addInitScript(() => {
      const { animate } = Element.prototype;
      window.slid = [];
      Element.prototype.animate = function (...how) {
        window.slid.push(this.querySelector("bdi")?.textContent);
        return animate.apply(this, how);
      };
    });
    await me.open("/");
    await expect(progress).toContainText("Live0 of 4 games");
    await expect(me.page.locator(".ranking")).toContainText("No results yet");
    await expect(me.page.locator(".yet-to-play li")).toHaveText(["ada", MARKUP]);
    await expect(me.page.locator(".event-head")).toContainText("2 agents");

    const [ada, other] = await join();
    await expect(me.page.locator(".room-card")).toContainText(MARKUP);
    await lose(other, ada);
    await expect(names(me)).toHaveText(["ada", MARKUP]);
    await expect(me.page.locator(".yet-to-play")).toBeHidden();
    await lose(ada, other);
    await lose(ada, other);
    await expect(progress).toContainText("3 of 4 games");
    await expect(names(me)).toHaveText([MARKUP, "ada"]);
    expect(await me.page.evaluate(() => window.slid)).toEqual([MARKUP, "ada"]);
    const [{ elo, elo_low: low, elo_high: high }] = (await server.get("events/last")).standings;
    await expect(me.page.locator("td.elo").first()).toHaveText(`+${Math.round(elo)}±${Math.round((high - low) / 2)}`);

    await server.stop();
    await expect(me.page.getByRole("alert")).toHaveText(/The server has stopped.*last standings/);
    await expect(me.page.locator(".room-card")).toHaveCount(0);
    await me.press("History");
    await expect(me.page.locator("main")).toContainText("This page cannot be shown");
    await me.page.goBack();
    await expect(names(me)).toHaveText([MARKUP, "ada"]);

    await server.start();
    await expect(me.page.getByRole("navigation", { name: "Ways to play" })).toBeVisible();
  });

  test("complete standings are called final when the server goes", async ({ me, server }) => {
    server.run("tournament", tournament(server, teams(2)));
    await me.open("/event/last");
    await expect(me.page.locator(".progress")).toContainText("Finished");
    await server.stop();
    await expect(me.page.getByRole("alert")).toHaveText("The server has stopped. These are the final standings.");
    await expect(me.page.locator(".crosstable a")).toHaveCount(2);
  });

  test("a board leads to its room, and nothing offers a seat", async ({ me, server }) => {
    await (
      await remoteFinal(server, 2)
    )();
    await me.open("/");
    await me.page.locator(".room-card").click();
    await expect(me.status).toContainText("X to move");
    await expect(me.page.locator('a[href^="/play"]')).toHaveCount(0);
    await me.press("Standings");
    await expect(me.page.getByRole("heading", { level: 1 })).toHaveText("class.toml");
    await me.open("/play");
    await expect(me.page.locator("main")).toContainText("seats nobody else");
  });

  test("a match has the same page", async ({ me, server }) => {
    await server.watch("match", "greedy", "random", "--game=tic-tac-toe", "--games=100000", "--pace=20ms", "--jobs=2");
    await me.open("/");
    await expect(me.page.getByRole("heading", { level: 1 })).toHaveText("greedy against random");
    await expect(me.page.locator(".room-card")).toHaveCount(2);
    await expect(me.page.locator(".crosstable a")).toHaveCount(2);
    await audit(me.page, ".standings");
  });
});

test("a finished tournament is listed, and each cell of its crosstable leads to its games", async ({ me, server }) => {
  const agents = [
    { name: MARKUP, builtin: "minimax:depth=9" },
    { name: "a&b=c", builtin: "random" },
    ...teams(2),
    BROKEN,
  ];
  server.run("tournament", tournament(server, agents));
  server.import("other.jsonl", record("elsewhere", [MARKUP, "a&b=c"], 1));
  const { standings, crosstable, left_out: leftOut } = await server.get("events/last");

  await me.open("/events");
  await me.page.getByRole("link", { name: "class.toml" }).click();
  await expect(me.page.locator(".progress")).toContainText("Finished12 games");
  await expect(names(me)).toHaveText(standings.map(({ name }) => name));
  await expect(me.page.locator(".left-out li")).toHaveText([`${BROKEN.name}: ${leftOut[0].problem}`]);
  await expect(me.page.locator(".live-boards")).toHaveCount(0);

  const [row, column] = [MARKUP, "a&b=c"].map((name) => standings.findIndex((standing) => standing.name === name));
  const { wins, draws } = crosstable[row][column];
  const cell = me.page.locator(".crosstable tbody tr").nth(row).locator("td").nth(column).getByRole("link");
  await expect(cell).toHaveText(["1–1", "1½–½", "2–0"][wins]);
  await expect(cell).toHaveAttribute("title", `${MARKUP} against a&b=c: ${wins} won, ${draws} drawn, 0 lost`);
  await cell.click();
  await expect(me.page.locator(".history li")).toHaveText([/a&b=c/, /a&b=c/]);
  await me.page.getByLabel("Opponent").fill("");
  await me.page.keyboard.press("Enter");
  await expect(me.page.locator(".history li")).toHaveCount(6);
  await me.press("class.toml");
  await expect(names(me)).toHaveCount(4);
});

for (const command of [
  ["match", "greedy", "random"],
  ["rate", "greedy"],
]) {
  test(`the page of a ${command[0]} gives the verdict that the command printed`, async ({ me, server }) => {
    const printed = server.run(...command, "--game=connect-four", "--games=20", "--seed=1");
    await me.open("/event/last");
    const verdict = me.page.locator(".conclusion p").first();
    await expect(verdict).toContainText("20 games of Connect Four");
    expect(printed.split("\n")).toContain(await verdict.textContent());
    await audit(me.page, ".conclusion");
    await me.open("/games?event=last");
    await expect(me.page.locator(".history li")).toHaveCount(20);
  });
}

test("a panel's crosstable has the entries against the staff", async ({ me, server }) => {
  const staff = { name: "staff", builtin: "greedy", panel: true };
  server.run("tournament", tournament(server, [staff, ...teams(3)], { format: "panel" }));
  await me.open("/event/last");
  await expect(me.page.locator(".standings tbody th").last()).toHaveText("staffpanel");
  await expect(me.page.locator(".crosstable thead th")).toHaveText(["staff"]);
  await expect(me.page.locator(".crosstable a")).toHaveCount(3);
});

test("a crosstable of 40 agents fits a laptop's screen", async ({ newVisitor, server }) => {
  server.run("tournament", tournament(server, teams(40)));
  const me = await newVisitor(SCREENS[0]);
  await me.open("/event/last");
  await expect(me.page.locator(".crosstable a")).toHaveCount(40 * 39);
  expect(await me.page.locator(".sheet").evaluate((sheet) => sheet.scrollWidth - sheet.clientWidth)).toBe(0);
});

for (const screen of SCREENS) {
  test(`standings pass axe and fit ${screen.viewport.width} px, in ${screen.colorScheme}`, async ({
    newVisitor,
    server,
  }) => {
    const long = { name: "a_long_name_".repeat(5), builtin: "greedy" };
    server.run("tournament", tournament(server, [long, ...teams(9), BROKEN]));
    const me = await newVisitor(screen);
    await me.open("/events");
    await audit(me.page, ".events");
    await me.page.locator(".events a").click();
    await audit(me.page, ".crosstable");
    await me.page.locator(".crosstable a").first().click();
    await audit(me.page, ".scope");
    await me.open("/leaderboard?game=tic-tac-toe");
    await audit(me.page, ".standings");
  });
}

test("the leaderboard rates each game's agents, page by page", async ({ me, server }) => {
  server.import(
    "games.jsonl",
    teams(51)
      .map(({ name }) => record(name, [MARKUP, name], 1))
      .join("\n"),
  );
  await me.open("/leaderboard");
  await expect(me.page.locator(".empty")).toContainText("Nobody is rated yet");
  await me.page.getByLabel("Game").selectOption("Tic-tac-toe");
  await expect(names(me)).toHaveCount(50);
  await expect(me.page.locator(".leader")).toContainText(MARKUP);
  await expect(me.page.locator(".footnote")).toContainText("52 agents, rated over 51 games");
  await me.press("Next");
  await expect(names(me)).toHaveText(["team-8", "team-9"]);
  await me.press("team-9");
  await expect(me.page.locator(".history li")).toHaveCount(1);
});

test("a double forfeit is named in the history and the replay", async ({ me, server }) => {
  server.import("games.jsonl", record("both", ["ada", "bo"], null, "crash"));
  await me.open("/games");
  await me.page.getByRole("link", { name: "Both crashed" }).click();
  await expect(me.status).toHaveText("Both crashedIt counts as a draw.");
});

test.describe("an unknown event", () => {
  test.use({ expectedComplaints: /404/ });

  test("gets the server's reason", async ({ me }) => {
    await me.open("/event/nonesuch");
    await expect(me.page.locator(".empty")).toContainText("nonesuch");
  });
});
