// What a class is given afterwards: a team's page as a file, and a read-only server.

import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { audit } from "./support/audit.js";
import { MARKUP, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

const TEAMS = [
  { name: "ada", builtin: "random" },
  { name: MARKUP, builtin: "random" },
];

/** How many colours the board has. */
const colours = (page) =>
  page.locator("canvas.board").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });

for (const game of ["tic-tac-toe", "hex", "leduc-poker", "wumpus"]) {
  test(`a team's page replays ${game} with no server`, async ({ server, newVisitor }) => {
    await server.stop();
    const file = tournament(server, TEAMS, { game });
    server.run("tournament", file);
    if (game === "tic-tac-toe") server.run("analyze", "--event=last");
    server.run("report", "last", "--html", "--out", dirname(file));
    const url = pathToFileURL(join(dirname(file), "teams/ada.html")).href;
    const { page } = await newVisitor({ url });
    await page.goto(url);

    await expect.poll(() => colours(page)).toBeGreaterThan(10);
    await page.getByRole("combobox").selectOption({ index: 1 });
    const id = (await page.locator("option").nth(1).textContent()).split(" ").at(-1);
    await expect(page.locator(".heading")).toContainText(id);
    await page.getByRole("button", { name: "First position" }).click();
    await page.getByRole("button", { name: "Next move" }).click();
    await expect(page.getByRole("slider", { name: "Move number" })).toHaveValue("1");
    if (game === "tic-tac-toe") {
      await expect(page.locator("article td").first()).toHaveText(MARKUP);
      const worst = page.locator("article p:has(button)").first();
      await worst.getByRole("button").click();
      const [, move] = (await worst.textContent()).match(/move (\d+)/);
      await expect(page.getByRole("slider", { name: "Move number" })).toHaveValue(move);
      await audit(page, ".stage");
    }
  });
}

test("a read-only server offers only what is stored", async ({ server, me }) => {
  server.run("tournament", tournament(server, TEAMS));
  await server.restart({ "read-only": true, pace: undefined, pause: undefined });
  const { page } = me;
  await page.goto(server.url);
  await expect(page.locator(".events li")).toHaveCount(1);
  await expect(page.locator("header nav a")).toHaveText(["History", "Events", "Ratings"]);
  await page.goto(`${server.url}/game/${(await server.get("games")).games[0].id}`);
  await expect(page.locator(".commands .button")).toHaveText(["Download"]);
  await page.goto(`${server.url}/play`);
  await expect(page.locator("main")).toContainText("only shows stored games");
});
