import { expect, test } from "./support/fixtures.js";

const BEST_LABEL = [255, 216, 77];

/** The heights of a seat's line in the graph; up is positive. */
const heights = (me, seat) =>
  me.page.locator(`.plot .series-${seat} polyline`).evaluate((line) => [...line.points].slice(1).map(({ y }) => -y));

test("what an agent reports is shown beside its move and on the board, until it is switched off", async ({
  me,
  pair,
}) => {
  const [ada] = await pair({ game: "othello", room: "think" });
  await me.open("/room/think");
  await expect(me.status).toContainText("Black to move");
  await ada.move([5, 4], { eval: 1.5, depth: 7, nodes: 48211, note: "book move", values: { F5: 0.2, d3: 0.6 } });
  const row = me.page.locator(".moves li");
  await expect(row.locator("> *")).toHaveText(["1", "f5", "+1.5", "7", "48.2K", /\d m?s$/, "book move"]);
  await expect.poll(() => me.colourAt("d3", [0.5, 0.4])).toEqual(BEST_LABEL);

  await me.page.getByRole("switch", { name: "Thinking" }).uncheck();
  await expect(row.getByText("book move")).toBeHidden();
  await expect.poll(() => me.colourAt("d3", [0.5, 0.4])).not.toEqual(BEST_LABEL);
});

test("the graph keeps its sign over an odd opening and a pass, whatever each agent's scale", async ({ me, pair }) => {
  const [black, white] = await pair({ game: "othello", room: "graph", opening: "d3 c3 b3 b2 f5 a3 a1" });
  await me.open("/room/graph");
  await expect(me.moves).toHaveCount(7);
  // Both agree that White is ahead. Black is skipped after c1, so White moves twice.
  await white.move([2, 0], { eval: 0.5 });
  await white.move(undefined, { eval: 0.5 });
  await black.move(undefined, { eval: -5000 });
  await expect(me.moves).toHaveCount(10);
  const live = [...(await heights(me, 2)), ...(await heights(me, 1))];
  expect(live[0]).toBeLessThan(-0.2);
  expect(live).toEqual([live[0], live[0], live[0]]);

  await me.open(`/game/${await black.resignAfter(10)}`);
  expect([...(await heights(me, 2)), ...(await heights(me, 1))]).toEqual(live);
  await me.page.locator(".plot").click({ position: { x: 30, y: 20 } });
  await expect(me.currentMove).toHaveText("d3");
});

test("names and notes stay text, and info of the wrong types does no harm", async ({ me, pair }) => {
  const names = ["<b>x</b>", "<img src=x onerror=alert(1)>"];
  const [ada, bo] = await pair({ game: "tic-tac-toe", room: "odd" }, names);
  await me.open("/room/odd");
  await ada.move([0, 0], { eval: "high", depth: [1], nodes: null, note: "<i>note</i>", values: [1, 2] });
  await bo.move([1, 1], { eval: 1e308, note: { why: 1 }, values: { a1: "x", zz: 1, c3: -1e308, __proto__: 2 } });
  await ada.move([2, 2], { values: null, note: 0 });
  await expect(me.page.locator(".note")).toHaveText(["<i>note</i>", '{"why":1}', "0"]);
  await expect(me.player(1)).toContainText(names[0]);
  expect((await heights(me, 2))[0]).toBeLessThan(0);

  await me.press("Watch");
  await expect(me.page.locator(".room-card")).toContainText(names[1]);
  await bo.resignAfter(3);
  await me.press("History");
  await me.page.getByRole("link", { name: names[1] }).click();
  await expect(me.status).toContainText("<b>x</b> wins");
});

test("the computer's thoughts are hidden from its opponent, until asked for", async ({ me }) => {
  await me.start("computer", { game: "connect-four" });
  await me.play("4");
  await me.awaitTurn();
  await expect(me.page.locator(".graph")).toBeHidden();
  await me.page.getByRole("switch", { name: "Thinking" }).check();
  expect(await heights(me, 2)).toHaveLength(1);
});
