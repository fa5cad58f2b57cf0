import { record } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

const store = (server, pairings) =>
  server.import("games.jsonl", pairings.map((players, index) => record(`game${index}`, players, 1)).join("\n"));

const rows = (me) => me.page.locator(".history li");
const nameField = (me, name) => me.page.getByRole("searchbox", { name });

/** Holds the answers about games back, until the function that it returns is called. */
async function holdAnswers(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/games?*", (route) => released.then(() => route.continue()));
  return release;
}

test("what is typed and chosen while a filter applies is kept", async ({ me, server }) => {
  store(server, [
    ["ada", "bo"],
    ["bo", "ada"],
    ["ada", "cy"],
    ["cy", "bo"],
  ]);
  await me.open("/games");
  await expect(rows(me)).toHaveCount(4);
  const release = await holdAnswers(me.page);
  const asked = me.page.waitForRequest("**/api/games?*");
  await nameField(me, "Player").pressSequentially("ada");
  await me.page.keyboard.press("Tab");
  await asked;
  await me.page.keyboard.type("b");
  release();
  await me.page.keyboard.type("o");
  await expect(rows(me)).toHaveCount(2);
  await expect(nameField(me, "Opponent")).toBeFocused();
  await me.page.getByLabel("Result").selectOption("This player lost");
  await expect(rows(me)).toHaveCount(1);
  await me.page.reload();
  await expect(nameField(me, "Opponent")).toHaveValue("bo");
  await expect(rows(me)).toHaveCount(1);
});

test("a click on a game is not lost to a filter that applies during it", async ({ me, server }) => {
  store(server, [
    ["ada", "bo"],
    ["cy", "bo"],
  ]);
  await me.open("/games");
  await rows(me).first().hover();
  const release = await holdAnswers(me.page);
  await nameField(me, "Player").fill("ada");
  await me.page.mouse.down();
  const answer = me.page.waitForResponse("**/api/games?*");
  release();
  await (await answer).finished();
  await me.page.mouse.up();
  await expect(me.status).toContainText("cy wins");
});

test("names are found in any letter case, and similar ones are offered", async ({ me, server }) => {
  store(server, [
    ["João", "Bo"],
    ["Bo", "João"],
    ["bo", "cy"],
  ]);
  await me.open("/games");
  await nameField(me, "Player").fill("JOÃO");
  await expect(rows(me)).toHaveCount(2);
  await nameField(me, "Opponent").fill("bo");
  await expect(me.page.locator(".suggestions a")).toHaveText(["bo"]);
  await expect(rows(me)).toHaveCount(2);

  await me.open("/games?player=jo");
  await me.press("João");
  await expect(rows(me)).toHaveCount(2);
});

test("Newer leads back page by page, also from an address that was opened directly", async ({ me, server }) => {
  store(
    server,
    Array.from({ length: 60 }, (_, index) => [`agent-${index}`, "bo"]),
  );
  await me.open("/games?game=ttt");
  await expect(me.page.getByLabel("Game")).toHaveValue("tic-tac-toe");
  for (const [button, first] of [
    ["Older", 34],
    ["Older", 9],
    ["Newer", 34],
    ["Newer", 59],
  ]) {
    await me.press(button);
    await expect(rows(me).first().locator("bdi").first()).toHaveText(`agent-${first}`);
    await me.open(me.page.url().slice(me.url.length));
  }
  await expect(me.page.locator(".pager a")).toHaveText(["Older"]);
});

test.describe("a server that is busy", () => {
  test.use({ expectedComplaints: /503/ });

  test("is asked again, for a page and for an analysis", async ({ me, server }) => {
    server.import("game.txt", "# arena: tic-tac-toe\nb2 b1");
    const refused = new Set();
    await me.page.route("**/api/**", (route) => {
      if (refused.has(route.request().url())) return route.continue();
      refused.add(route.request().url());
      return route.fulfill({ status: 503, headers: { "Retry-After": "1" }, json: { error: "busy" } });
    });
    await me.open("/games");
    await rows(me).click();
    await me.press("Analyze");
    await expect(me.page.locator(".mark")).toHaveCount(1);
  });
});
