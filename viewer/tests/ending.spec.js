// What open pages show when the command that serves them ends.

import { Agent } from "./support/agent.js";
import { lose, MARKUP, names, record, remoteFinal, teams, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

test.use({ expectedComplaints: /Failed to load resource|WebSocket/ });

/** Opens a page in a new tab, and waits until it follows the run. */
async function openTab(me, path, prepare) {
  const page = await me.page.context().newPage();
  if (prepare) await page.addInitScript(prepare);
  const socket = page.waitForEvent("websocket", (socket) => socket.url().endsWith("/api/run"));
  await page.goto(me.url + path);
  await socket;
  await expect(page.locator("main h1")).toBeVisible();
  return page;
}

/** As in a tab that the browser has put to rest: it is hidden, and no timer fires. */
function inBackground() {
  Object.defineProperty(document, "hidden", { value: true });
  window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
}

async function expectFinal(page, progress) {
  await expect(page.locator(".progress p")).toHaveText(progress);
  await expect(page.getByRole("alert")).toHaveText(/The server has stopped.*final result/);
  await expect(page.locator('a[href]:not([href="/"])')).toHaveCount(0);
}

test("every tab gets the final result, and offers no dead link", async ({ me, server }) => {
  server.import("game.jsonl", record("earlier", ["cy", "di"], 1));
  const [ada, other] = await (await remoteFinal(server, 2))();
  const [{ room }] = (await server.get("rooms")).rooms;
  const tabs = [await openTab(me, "/", inBackground), await openTab(me, "/games", inBackground)];
  for (const path of ["/", `/room/${room}`, "/rooms", "/events", "/leaderboard"]) tabs.push(await openTab(me, path));
  const replay = await openTab(me, "/game/earlier");

  await lose(ada, other);
  await lose(ada, other);
  expect((await server.exited()).status).toBe(0);
  for (const page of tabs) {
    await expectFinal(page, "Finished2 games");
    await expect(names({ page })).toHaveText([MARKUP, "ada"]);
  }

  await expect(replay.locator(".run-news")).toContainText(`the server has stopped. ${MARKUP} is first`);
  await expect(replay.locator(".status")).toContainText("cy wins");
  await expect(replay.locator('a[href]:not([href="/"])')).toHaveCount(0);
  await replay.getByRole("link", { name: "See the result" }).click();
  await expectFinal(replay, "Finished2 games");
  await replay.goBack();
  await expectFinal(replay, "Finished2 games");

  await server.start();
  await expect(replay.getByRole("navigation", { name: "Ways to play" })).toBeVisible();
});

test("Ctrl-C leaves a live board with the result that the terminal prints", async ({ me, server }) => {
  await server.watch("match", "greedy", "random", "--game=connect4", "-n", "100000", "--pace=5ms", "--jobs=2");
  const front = await openTab(me, "/");
  await expect(front.locator(".score-bar")).toBeVisible();
  const board = await openTab(me, await front.locator(".room-card").first().getAttribute("href"));
  await server.stop("SIGINT");
  const { status, output } = await server.exited();
  expect(status).toBe(1);
  for (const page of [front, board]) {
    await expectFinal(page, /^Interrupted\d+ of 100000 games$/);
    expect(output.split("\n")).toContain(await page.locator(".conclusion p").first().textContent());
  }
});

test("the final standings of over 100 entries arrive", async ({ me, server }) => {
  const staff = { name: "staff", builtin: "random", panel: true };
  const file = tournament(server, [staff, ...teams(109), { name: "team-late", remote: true }], { format: "panel" });
  await server.watch("tournament", file, "--port=0", "--jobs=2");
  const page = await openTab(me, "/");
  // The run cannot end before the page is open, since it waits for this entry.
  const late = await Agent.join(await server.printed(/(?<=team-late +)ws:\S+/));
  for (let game = 0; game < 2; game++) {
    await late.next(({ type, current_turn: turn }) => type === "state" && turn === late.setup.player_id);
    late.send({ action: "resign" });
    await late.gameOver();
  }
  const { output } = await server.exited();
  await expectFinal(page, "Finished220 games");
  const printed = [...output.matchAll(/^ *\d+ +(team-\w+) .*%/gm)].map(([, name]) => name);
  await expect(names({ page })).toHaveText([...printed, "staff"]);
});

test("--keep-serving prints the result at once, and serves until Ctrl-C", async ({ me, server }) => {
  const [ada, other] = await (await remoteFinal(server, 2, "--keep-serving"))();
  const [{ room }] = (await server.get("rooms")).rooms;
  const [page, front] = [await openTab(me, "/events"), await openTab(me, "/")];
  await lose(other, ada);
  await lose(other, ada);
  await server.printed(/ada .* 100\.0%/);
  await expect(page.locator(".run-news")).toContainText("has ended. ada is first");
  await page.getByRole("link", { name: "See the result" }).click();
  await page.getByRole("link", { name: "2 games" }).click();
  await page.locator(".history a", { hasText: "1 move" }).click();
  await page.getByRole("button", { name: "Analyze" }).click();
  await expect(page.locator(".strength")).toBeVisible();

  await expect(page.locator(".run-news")).toBeEmpty();
  await expect(front.locator(".progress")).toContainText("Finished");
  await front.getByRole("link", { name: "2 games" }).click();
  await expect(front.locator(".history li")).toHaveCount(2);
  await expect(front.locator(".run-news")).toBeEmpty();

  const latecomer = await openTab(me, `/room/${room}`);
  await expect(latecomer.locator(".status")).toContainText("No game is being played here");
  await expect(latecomer.locator(".run-news")).toContainText("ada is first");
  await latecomer.getByRole("button", { name: "Dismiss" }).click();
  await expect(latecomer.locator(".run-news")).toBeEmpty();
  await server.stop("SIGINT");
  expect((await server.exited()).status).toBe(0);
  await expectFinal(latecomer, "Finished2 games");
});
