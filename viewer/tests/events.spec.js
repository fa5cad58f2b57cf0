import { audit, SCREENS } from "./support/audit.js";
import { cells, lose, MARKUP, names, record, remoteFinal, teams, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

const BROKEN = { name: "<i>broken</i>", command: "false" };

test.describe("on a server that ends with its event", () => {
  test.use({ expectedComplaints: /net::ERR_(CONNECTION|EMPTY)|WebSocket/ });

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

    await server.stop("SIGKILL");
    await expect(me.page.getByRole("alert")).toHaveText(/The server has stopped.*last result/);
    await expect(me.page.locator(".room-card, main a[href]")).toHaveCount(0);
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
    await expect(me.page.getByRole("alert")).toHaveText(/The server has stopped.*final result/);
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
    await expect(me.page.locator("main")).toContainText("you cannot play here");
  });

  test("a match shows its boards beside its score", async ({ me, server }) => {
    await server.watch("match", "greedy", "random", "--game=tic-tac-toe", "--games=100000", "--pace=20ms", "--jobs=2");
    await me.open("/");
    await expect(me.page.getByRole("heading", { level: 1 })).toHaveText("greedy against random");
    await expect(me.page.locator(".room-card")).toHaveCount(2);
    await expect(me.page.locator(".results a")).toHaveText(["greedy", "random"]);
    await audit(me.page, ".score-bar");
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

const RATING = ["rate", "minimax:depth=3,random=10", "--game=connect4", "-n", "20", "--seed=2"];
const MATCH = ["match", "greedy", "random", "--game=connect4", "-n", "20", "--seed=1"];

for (const [command, picture] of [
  [MATCH, ".score-bar"],
  [RATING, ".ladder"],
]) {
  test(`the page of a ${command[0]} has the verdict and table that the command printed, and no ranking`, async ({
    newVisitor,
    server,
  }) => {
    const printed = server.run(...command).split("\n");
    for (const screen of SCREENS) {
      const me = await newVisitor(screen);
      await me.open("/event/last");
      const verdict = me.page.locator(".conclusion p").first();
      await expect(verdict).toContainText("20 games of Connect Four");
      expect(printed).toContain(await verdict.textContent());
      const rows = await cells(me.page.locator(".results tbody tr"));
      const table = printed.filter((line) => /^(greedy|random|level\d) {2}/.test(line));
      expect(rows.length).toBeGreaterThan(1);
      expect(rows).toEqual(table.map((line) => line.split(/ {2,}/).slice(0, 7)));
      await expect(me.page.locator(".standings, .crosstable")).toHaveCount(0);
      await audit(me.page, picture);
      await me.page.locator(".progress a").first().click();
      await expect(me.page.locator(".history li")).toHaveCount(20);
    }
  });
}

test("an SPRT that is decided before its limit is finished", async ({ me, server }) => {
  const { games, sprt } = JSON.parse(
    server.run(...MATCH.slice(0, 4), "-n", "1000", "--sprt=0,100", "--seed=1", "--json"),
  );
  expect([sprt.decision, games < 1000]).toEqual(["h1", true]);
  await me.open("/event/last");
  await expect(me.page.locator(".progress p")).toHaveText(`Finished${games} games`);
});

test("standings have the terminal's figures, also where a half is rounded", async ({ me, server }) => {
  const digests = ["one", "two"];
  const games = Array.from({ length: 16 }, (_, index) =>
    record(`game${index}`, ["ada", "bo"], index < 5 ? 1 : 2, { event: "halves", pair: index, digests }),
  );
  server.import("games.jsonl", games.join("\n"));
  await me.open("/event/halves");
  await expect(me.page.locator("td.score")).toHaveText(["68.8%", "31.3%"]);

  const printed = server.run("tournament", tournament(server, teams(3), { games: 8 })).split("\n");
  await me.open("/event/last");
  await expect(names(me)).toHaveCount(3);
  const rows = await cells(me.page.locator(".standings tbody tr"));
  const lines = printed.filter((line) => line.includes("%  ")).map((line) => line.trim().replace(/ +/g, " "));
  expect(rows.map((row) => `${row.join(" ")} 0`)).toEqual(lines);
});

test("an event's links list the games that count, and offer the others, marked", async ({ me, server }) => {
  server.run("tournament", tournament(server, teams(3)));
  server.run(
    "tournament",
    tournament(server, [{ name: "team-0", builtin: "greedy" }, ...teams(3).slice(1)]),
    "--replay=team-0",
  );
  const [rows, marks] = [".history li", ".set-aside"].map((look) => me.page.locator(look));
  await me.open("/event/last");
  await me.page.locator(".standings").getByRole("link", { name: "team-0" }).click();
  await expect(rows).toHaveCount(4);
  await expect(marks).toHaveCount(0);
  await me.press("Show those too");
  await expect(rows).toHaveCount(8);
  await expect(marks).toHaveText(Array(4).fill(/old version/));

  await me.open("/event/last");
  await me.press("4 more not counted");
  await expect(marks).toHaveCount(4);
  await expect(rows).toHaveCount(4);
  await rows.first().click();
  await expect(me.page.locator(".troubles")).toContainText("old version");
});

test("an entry that is left out of its last games is ranked by those before, and marked", async ({ me, server }) => {
  const program = server.write("agent.sh", "read line; exit 1\n");
  const entries = [
    { name: "ada", command: `stdio:sh ${program}`, setup: ["sh", "-c", `test ! -e ${program}.broken`] },
    ...teams(1),
  ];
  server.run("tournament", tournament(server, entries));
  server.write("agent.sh.broken", "");
  server.run("tournament", tournament(server, entries, { games: 4 }));
  await me.open("/event/last");
  await expect(me.page.locator(".left-out li")).toHaveText([/^ada: .* ranked by the 2 games/]);
  await expect(me.page.locator(".standings tbody th")).toHaveText(["team-0", "adaleft out"]);
  await expect(me.page.locator(".event-head")).toContainText("2 agents");
});

test("the cards of events differ in date, options, state and result, and include imported ones", async ({
  me,
  server,
}) => {
  const imported = { event: "from-afar", started_at: "2020-04-10T12:00:00Z" };
  server.import("games.jsonl", record("away", ["cy", "di"], 1, imported));
  const verdict = server.run(
    "match",
    "random",
    "random",
    "--game=go",
    "--option=size=5",
    "--option=komi=2.5",
    "-n",
    "2",
  );
  server.run(
    "tournament",
    tournament(server, [{ name: "ada", builtin: "max" }, ...teams(1)], { games: 8 }),
    "--shard=0/2",
  );
  await me.open("/events");
  const cards = me.page.locator(".events a");
  await expect(cards).toHaveText([
    /class.toml.*Unfinished · 4 of 8 games\s*ada is first so far/,
    /Go 5×5, .*komi 2.5.*Finished · 2 games/,
    /cy against di.*Apr 10, 2020.*Imported · 1 game/,
  ]);
  expect(verdict.split("\n")).toContain(await cards.nth(1).locator("p").textContent());
});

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

test("a double forfeit is named in the history and the replay", async ({ me, server }) => {
  server.import("games.jsonl", record("both", ["ada", "bo"], null, { reason: "crash" }));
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
