import { Agent } from "./support/agent.js";
import { audit, SCREENS } from "./support/audit.js";
import { lose, MARKUP, teams, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

async function resign(loser, winner) {
  await lose(loser, winner);
  await loser.gameOver();
}

// The pages go on asking after the server has stopped.
test.use({ expectedComplaints: /Failed to load resource|WebSocket/ });

const sides = (me, round) => me.page.locator(".round").nth(round).locator(".side");

test("the bracket fills in, also for a page that comes late or is elsewhere at the end", async ({
  me,
  newVisitor,
  server,
}) => {
  const entries = ["ada", "bo", MARKUP].map((name) => ({ name, remote: true }));
  const file = tournament(server, entries, { format: "knockout", title: `Cup ${MARKUP}` });
  await server.watch("tournament", file, "--port=0");
  const join = async ({ name }) => Agent.join(await server.printed(new RegExp(`(?<=${name} +)ws:\\S+`)));
  await me.open("/");
  await expect(me.page.locator("h1")).toHaveText(`Cup ${MARKUP}`);
  await expect(me.page.locator(".headline")).toHaveText("Semi-finals");
  await expect(sides(me, 1)).toHaveText(["1ada", "Not known yet"]);

  const [bo, marked] = await Promise.all(entries.slice(1).map(join));
  await resign(bo, marked);
  await resign(marked, bo);
  await resign(bo, marked);
  const late = await newVisitor(SCREENS[0]);
  await late.open("/");
  for (const visitor of [me, late]) {
    await expect(sides(visitor, 0)).toHaveText(["1ada(winner)", "2bo1", `3${MARKUP}2`]);
    await expect(visitor.page.locator(".tie em")).toHaveText(["bye", "tie-break"]);
    await expect(visitor.page.locator(".room-card div div", { hasText: MARKUP }).locator("strong")).toHaveText("2");
  }
  await audit(late.page, ".room-card");
  expect(await late.page.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0);
  await late.open("/games");

  await resign(bo, marked);
  await expect(me.page.locator(".headline")).toHaveText("Final");
  const ada = await join(entries[0]);
  await resign(ada, marked);
  await resign(ada, marked);
  expect((await server.exited()).status).toBe(0);
  for (const visitor of [me, late]) await expect(visitor.page.locator(".headline")).toHaveText(`Winner: ${MARKUP}`);
});

test("a finished bracket fits a phone, and leads to a tie's games", async ({ newVisitor, server }) => {
  const { bracket } = JSON.parse(
    server.run("tournament", tournament(server, teams(6), { format: "knockout" }), "--json"),
  );
  const me = await newVisitor(SCREENS[1]);
  await me.open("/event/last");
  await audit(me.page, ".bracket");
  await me.page.locator(".tie").last().click();
  await expect(me.page.locator(".history li")).toHaveCount(bracket[2][0].games);
});
