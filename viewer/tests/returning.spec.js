// Leaving a room, by a link, a closed tab or a lost connection, and coming back.

import { audit } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";

const storedGames = async (server) => (await server.get("games")).games;
const heading = (visitor) => visitor.page.locator(".heading");

/** Two friends after the first move of a game of Go on 7×7. */
async function friends(host, guest) {
  await host.start("friend", { game: "go" }, { choices: ["7×7"], name: "Host" });
  await guest.join(host.room, "Guest");
  await host.play("D4");
  await guest.awaitTurn();
}

test("friends who both open the replay come back to their room and series, the guest first", async ({
  me,
  newVisitor,
}) => {
  const guest = await newVisitor();
  await friends(me, guest);
  await guest.say("well played");
  await guest.resign();
  for (const visitor of [me, guest]) {
    await visitor.press("Replay");
    await expect(visitor.page).toHaveURL(/\/game\//);
  }
  await guest.page.goBack();
  await expect(heading(guest)).toContainText("Go 7×7Series 0–1");
  await expect(guest.status).toContainText("Host is away");
  await guest.press("Rematch");
  await expect(me.reminders).toContainText("Guest is waiting");
  await me.page.goBack();
  await expect(heading(me)).toContainText("Go 7×7Series 1–0");
  await expect(me.reminders).toHaveCount(0);
  await me.press("Rematch");
  await guest.play("C3");
  await me.page.getByRole("button", { name: /^Chat/ }).click();
  await expect(me.chat).toHaveText("Guest well played");
});

test("Replay and Back keep the result and the series, and start no game", async ({ me, server }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
  await me.play("f5");
  await me.resign();
  for (let round = 0; round < 2; round++) {
    await me.press("Replay");
    await expect(me.page.getByRole("button", { name: "Analyze" })).toBeVisible();
    await me.page.goBack();
    await expect(me.status).toContainText("You lose");
  }
  await expect(heading(me)).toContainText("Series 0–1");
  await expect(me.reminders).toHaveCount(0);
  expect(await storedGames(server)).toMatchObject([{ reason: "resign" }]);
});

test("a friend's game goes on while another page is read, which leads back to it", async ({ me, newVisitor }) => {
  const guest = await newVisitor();
  await friends(me, guest);
  await me.press("History");
  await expect(me.reminders).toContainText("Go 7×7 is not over.");
  await guest.play("C3");
  await expect(me.reminders).toContainText("it is your turn");
  await audit(me.page, ".reminder");
  await me.press("Return to the room");
  await me.play("E5");
  await expect(guest.spoken).not.toContainText("lost the connection");

  await me.press("History");
  await guest.resign();
  await expect(me.reminders).toContainText("You won");
  await me.press("Dismiss");
  await me.page.reload();
  await expect(me.page.locator(".history")).toBeVisible();
  await expect(me.reminders).toHaveCount(0);
});

test("a new tab takes a held seat back, and takes one that is in use only when asked", async ({ me, server }) => {
  await me.start("computer", { game: "othello" }, { choices: ["Easy"] });
  await me.play("f5");
  const { room } = me;
  const second = await me.newTab(`/room/${room}`);
  await second.press("Play in this tab");
  await second.play((legal) => legal[0]);
  await expect(me.page.getByRole("button", { name: "Play in this tab" })).toBeVisible();

  await second.page.close();
  await expect.poll(async () => (await server.room(room)).players[0].presence).toBe("away");
  const third = await me.newTab("/");
  await third.press("Return to the room");
  await third.play((legal) => legal[0]);
  await expect(third.moves.first()).toHaveText("f5");
});

test("an invitation can be tried in a second tab of the same browser, and Cancel ends it", async ({ me, server }) => {
  await me.start("friend", { game: "tic-tac-toe" });
  const second = await me.newTab("/");
  await second.join(me.room, "Me too");
  await me.play("a1");
  await second.play("b2");

  await me.start("friend", { game: "go" });
  const { room } = me;
  await me.press("Cancel");
  await expect.poll(async () => (await server.room(room)).open).toBe(false);
  await me.page.goBack();
  await expect(me.page.locator(".cover")).toContainText("This room is not open");
});

test.describe("on a bad network", () => {
  test.use({ expectedComplaints: /WebSocket connection|Failed to load resource/ });

  test("after 30 s away, only a game that somebody waits in is lost, and its player is told", async ({
    server,
    network,
    newVisitor,
  }) => {
    test.slow();
    const [alone, couple, inviter, absent] = await Promise.all([1, 2, 3, 4].map(() => newVisitor(network)));
    const [waiting, invited] = [await newVisitor(), await newVisitor()];
    await alone.start("computer", { game: "othello" }, { choices: ["Easy"] });
    await alone.play("f5");
    await alone.press("History");
    await expect(alone.page.getByText("No games yet")).toBeVisible();
    await couple.start("local", { game: "tic-tac-toe" });
    await couple.play("a1");
    await inviter.start("friend", { game: "go" }, { name: "Host" });
    await friends(waiting, absent);

    network.cut();
    await invited.join(inviter.room, "Invited");
    await expect(invited.status).toContainText("Host is away");
    await expect(waiting.status).toContainText("You win", { timeout: 90_000 });
    network.restore();

    await alone.page.goBack();
    await alone.play((legal) => legal[0]);
    await expect(alone.moves.first()).toHaveText("f5");
    await couple.play("b2");
    await expect(couple.moves).toHaveText(["a1", "b2"]);
    await inviter.play("E5");
    await expect(absent.reminders).toContainText("You lost your game of Go 7×7");
    await expect(absent.page.getByRole("button", { name: "Start the game" })).toBeVisible();
    const games = await storedGames(server);
    expect(games).toMatchObject([{ players: ["Host", "Guest"], reason: "disconnect", winner: 1 }]);
    await absent.press("See the game");
    await expect(absent.page).toHaveURL(`${network.url}/game/${games[0].id}`);
    await expect(absent.reminders).toHaveCount(0);
  });

  test("chat and a resignation from while it reconnects arrive", async ({ me, network, newVisitor }) => {
    const guest = await newVisitor(network);
    await friends(me, guest);
    network.cut();
    await expect(guest.status).toContainText("Reconnecting");
    await guest.say("my train is in a tunnel");
    await expect(guest.page.locator(".unsent")).toContainText("my train is in a tunnel");
    await guest.resign();
    network.restore();
    await expect(me.status).toContainText("White resigned");
    await expect(guest.chat).toHaveText("Guest my train is in a tunnel");
    await expect(guest.page.locator(".unsent")).toBeHidden();
    await expect(guest.reminders).toHaveCount(0);
  });

  test("a silent connection is noticed, and what went into it arrives once", async ({ me, network, newVisitor }) => {
    const guest = await newVisitor(network);
    await friends(me, guest);
    network.silence();
    await guest.click("C3");
    await guest.say("hello?");
    await expect(guest.status).toContainText("Reconnecting");
    await expect.poll(() => network.hanging).toBeGreaterThan(0);
    network.restore();
    await expect(guest.status).not.toContainText("Reconnecting", { timeout: 90_000 });
    await me.play("E5");
    await expect(guest.moves).toHaveText(["D4", "C3", "E5"]);
    await expect(guest.chat).toHaveText("Guest hello?");
  });

  test("a game that a killed server could not store is told of too, and no new one starts", async ({ me, server }) => {
    await me.start("local", { game: "go" }, { choices: ["7×7"] });
    await me.play("D4");
    await server.stop("SIGKILL");
    await server.start();
    await expect(me.reminders).toContainText("Go 7×7 was interrupted");
    await expect(me.reminders.getByRole("link")).toHaveCount(0);
    await me.press("Start the game");
    await me.play("C3", "D4");
  });

  test("after a restart of the server the guest reopens the same room, and both are told of their game", async ({
    server,
    network,
    newVisitor,
  }) => {
    const [host, guest] = [await newVisitor(network), await newVisitor()];
    await friends(host, guest);
    network.cut();
    await server.stop();
    await server.start();
    await expect(guest.page.locator(".cover")).toContainText("Invite a friend");
    network.restore();
    const [{ id }] = await storedGames(server);
    for (const visitor of [host, guest]) {
      await expect(visitor.reminders).toContainText("aborted: the server is shutting down");
      await expect(visitor.reminders.getByRole("link")).toHaveAttribute("href", `/game/${id}`);
      await visitor.press("Start the game");
      await expect(heading(visitor)).toContainText("Go 7×7");
    }
    await guest.play("D4");
    await expect(host.reminders).toHaveCount(0);
    expect((await server.get("rooms")).total).toBe(0);
  });
});

test("a game that is lost while the tab is closed is told of in the next tab", async ({ me, agent }) => {
  await me.start("agent", { game: "tic-tac-toe", opening: "a1 a2 b1" });
  const mine = await agent({ room: me.room, name: "mine" });
  await me.play("b2");
  await me.page.goto("about:blank");
  await mine.move([2, 0]);
  await mine.gameOver();
  const later = await me.newTab("/events");
  await expect(later.reminders).toContainText("You lost your game of Tic-tac-toe while you were away", {
    ignoreCase: true,
  });
  await later.press("See the game");
  await expect(later.status).toContainText("mine wins");
});

test("Back, Forward and a reload keep the scroll position, also inside a wide crosstable", async ({
  server,
  newVisitor,
}) => {
  const entries = Array.from({ length: 14 }, (_, index) => `[[agents]]\nname = "team-${index}"\nbuiltin = "random"\n`);
  server.run("tournament", server.write("class.toml", `game = "ttt"\ngames = 2\n${entries.join("")}`));
  const me = await newVisitor({ viewport: { width: 360, height: 640 } });
  const sheet = me.page.locator(".sheet");
  const top = () => me.page.evaluate(() => Math.round(scrollY));
  const follow = async (link) => {
    await link.scrollIntoViewIfNeeded();
    const before = await top();
    expect(before).toBeGreaterThan(200);
    await link.click();
    return before;
  };

  await me.open("/games");
  const inHistory = await follow(me.page.locator(".history a").nth(20));
  await expect(me.board).toBeVisible();
  expect(await top()).toBe(0);
  await me.page.goBack();
  await expect.poll(top).toBe(inHistory);
  await me.page.reload();
  await expect.poll(top).toBe(inHistory);

  await me.open("/event/last");
  const cell = me.page.locator(".crosstable tbody tr:nth-last-child(2) td:last-child a");
  await cell.scrollIntoViewIfNeeded();
  const left = await sheet.evaluate((element) => element.scrollLeft);
  expect(left).toBeGreaterThan(0);
  const inEvent = await follow(cell);
  await expect(me.page.locator(".history")).toBeVisible();
  for (let round = 0; round < 2; round++) {
    await me.page.goBack();
    await expect(sheet).toHaveJSProperty("scrollLeft", left);
    await expect.poll(top).toBe(inEvent);
    await me.page.goForward();
    await expect(me.page.locator(".history")).toBeVisible();
  }
});
