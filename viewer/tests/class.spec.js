// A class of 30 whose names differ only at the end.

import { audit, SCREENS, spilledCells } from "./support/audit.js";
import { names, tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";

const CLASS = Array.from({ length: 30 }, (_, index) => ({
  name: `si2-2026-turma-p1-grupo-${index + 1}`,
  builtin: "random",
}));

/** The names that are not whole in the box that shows them. */
const cutNames = (page) =>
  page.locator(":is(.ranking, .crosstable, .standings, .history) bdi:visible").evaluateAll((names) =>
    names
      .filter((name) => {
        const text = document.createRange();
        text.selectNodeContents(name);
        const [inner, outer] = [text, name.closest("th, .pairing, h1, p, li")].map((part) =>
          part.getBoundingClientRect(),
        );
        const isClipped = name.clientWidth > 0 && name.scrollWidth > name.clientWidth + 1;
        return isClipped || inner.right > outer.right + 3 || inner.bottom > outer.bottom + 3;
      })
      .map((name) => name.textContent),
  );

/** The names next to a board that have lost a part. */
const shortenedNames = (names) =>
  names.evaluateAll((names) =>
    names
      .filter((name) => [name, ...name.children].some((part) => part.scrollWidth > part.clientWidth + 1))
      .map((name) => name.textContent),
  );

for (const screen of SCREENS) {
  test(`names are whole next to a live board at ${screen.viewport.width} px`, async ({ newVisitor, server }) => {
    await server.watch("tournament", tournament(server, CLASS, { game: "othello" }), "--pace=1m", "--jobs=16");
    const me = await newVisitor(screen);
    const [onCards, onBars] = [".room-card", ".player"].map((part) => me.page.locator(`${part} bdi`));
    await me.open("/");
    await expect(onCards).toHaveText(Array(12).fill(/^si2-2026-turma-p1-grupo-\d+$/));
    expect(await shortenedNames(onCards)).toEqual([]);
    await me.page.locator(".room-card").first().click();
    await expect(onBars).toHaveCount(2);
    expect(await shortenedNames(onBars)).toEqual([]);
  });

  test(`names and forfeits can be read at ${screen.viewport.width} px`, async ({ newVisitor, server }) => {
    const crasher = { name: CLASS[0].name, command: "stdio:sh -c 'read line; exit 1'" };
    const staff = { name: "staff", builtin: "minimax:depth=2,random=30", panel: true };
    server.run("tournament", tournament(server, [staff, crasher, ...CLASS.slice(1)], { format: "panel" }));
    const me = await newVisitor(screen);
    await me.open("/event/last");
    await audit(me.page, "td.forfeits:not(:empty)");
    await expect(me.page.locator("td.forfeits:not(:empty)")).toHaveText("2");
    expect(await cutNames(me.page)).toEqual([]);
    for (const [path, landmark] of [
      ["/leaderboard", ".standings"],
      ["/games", ".history"],
    ]) {
      await me.open(path);
      await audit(me.page, landmark);
      expect(await cutNames(me.page)).toEqual([]);
    }
  });
}

test.describe("on a projector of 1280×720", () => {
  test.use({ expectedComplaints: /Failed to load resource/ });

  test("all rows and names fit, during the run and after it", async ({ newVisitor, server }) => {
    await server.watch("tournament", tournament(server, CLASS, { games: 1000 }), "--pace=5ms", "--jobs=4");
    const me = await newVisitor(SCREENS[0]);
    const rows = me.page.locator(".standings tbody tr");
    await me.open("/");
    await expect(names(me).nth(3)).toBeVisible();
    expect(await spilledCells(me.page)).toEqual([]);
    await expect(names(me)).toHaveCount(30, { timeout: 120_000 });
    await expect(rows.last()).toBeInViewport({ ratio: 1 });
    expect(await cutNames(me.page)).toEqual([]);
    const { height } = await rows.first().boundingBox();

    await server.stop("SIGINT");
    await expect(me.page.getByRole("alert")).toBeVisible();
    await expect(rows.last()).toBeInViewport({ ratio: 1 });
    expect((await rows.first().boundingBox()).height).toBe(height);
  });
});

test("a graph's legend and the series name the side, where the name would be cut", async ({ me, pair }) => {
  const [first, second] = await pair({ game: "tic-tac-toe" }, [CLASS[0].name, "bo"]);
  await first.move([0, 0], { eval: 1 });
  await second.move([1, 1], { eval: 1 });
  await me.open(`/room/${first.setup.room}`);
  await expect(me.page.locator(".legend bdi")).toHaveText(["X", "bo"]);
  second.send({ action: "resign" });
  await expect(me.page.locator(".heading")).toContainText("Series 1–0 for X");
});
