import { readFileSync } from "node:fs";
import { audit } from "./support/audit.js";
import { tournament } from "./support/events.js";
import { expect, test } from "./support/fixtures.js";
import { colourOn, gameFile, hasColour, playAction } from "./support/loaded.js";

const ADVICE = [77, 255, 160];
const BEST_LABEL = [255, 216, 77];
/** White can win with b5-a6 or b5-c6 here. */
const NEARLY_WON = "a2-a3 f5-f4 a3-a4 f4-f3 a4-b5 f3-e2";

test.describe("breakthrough", () => {
  test.use({ flags: { game: "breakthrough" } });

  /** White misses a win in one, and loses. Returns the game's id. */
  async function blunder(pair) {
    const [white, black] = await pair({ game: "breakthrough", options: { size: 6 }, opening: NEARLY_WON });
    await white.move("c2-c3", { values: { "b5-a6": 9, "c2-c3": 1, "d2-c3": 0, nonsense: 3 } });
    await black.move("e2-f1");
    return (await black.gameOver()).game_id;
  }

  test("a replay shows the values and the best move, and a game starts from there", async ({ me, pair }) => {
    await me.open(`/game/${await blunder(pair)}?move=7`);
    await expect.poll(() => hasColour(me, BEST_LABEL)).toBe(true);
    await me.press("Analyze");
    await expect(me.status).toContainText(/Move 7: .*blunder/);
    await expect.poll(() => hasColour(me, ADVICE)).toBe(true);

    await me.press("Play from here");
    await expect(me.page.locator(".origin")).toContainText(/White played c2-c3 here. The better move is b5-[ac]6/);
    await me.press("Start the game");
    await expect(me.moves).toHaveText(NEARLY_WON.split(" "));
    await playAction(me, "b5-a6");
    await expect(me.status).toContainText("You win");
  });

  test("a game starts from the middle of a live one", async ({ me }) => {
    await me.start("local", { game: "breakthrough" });
    for (const action of ["a2-a3", "h7-h6"]) await playAction(me, action);
    await me.press("Previous move");
    await me.press("Play from here");
    await expect(me.page.locator(".origin")).toContainText("after 1 move, with Black to move");
    await me.press("Start the game");
    await expect(me.moves).toHaveText(["a2-a3"]);
    await playAction(me, "b7-b6");
  });

  test("a server without the game lists, ranks and replays it, but offers no play", async ({ me, pair, server }) => {
    const id = await blunder(pair);
    server.run("analyze", id, "--game", "breakthrough");
    await server.restart({});
    await me.open("/play");
    await expect(me.page.locator(".tiles label")).toHaveCount(5);
    await me.press("Ratings");
    await expect(me.page.locator(".footnote")).toContainText("Breakthrough, size 6: 2 agents");
    await me.press("History");
    await me.page.getByLabel("Game").selectOption("Breakthrough");
    await expect(me.page).toHaveURL(/game=breakthrough/);
    await me.page.getByRole("link", { name: "Black wins" }).click();
    await expect(me.page.locator(".commands > *")).toHaveText(["Hide", /^Download/]);
    const final = (await server.get(`games/${id}`)).positions.at(-1);
    await expect.poll(async () => (await colourOn(me, "f1", [0, 0], final))[0]).toBeLessThan(80);
    await audit(me.page, ".analysis");
  });
});

test("a projector shows a tournament's boards, and its event is listed later", async ({ me, server }) => {
  const agents = ["a", "b"].map((name) => ({ name, builtin: "random" }));
  await server.watch("tournament", tournament(server, agents, { game: "kalah", games: 200 }), "--pace=100ms");
  await me.open("/");
  await expect(me.page.locator(".event-head")).toContainText("Kalah, seeds 4");
  await expect(me.page.locator(".live-boards .room-card").first()).toContainText(/Kalah.*Move \d+/);
  await expect(me.page.locator(".standings tbody tr")).toHaveCount(2);
  await me.page.goto("about:blank");
  await server.restart({});
  await me.open("/events");
  await expect(me.page.locator(".events li")).toContainText("Tournament · Kalah, seeds 4");
});

test("games under other rules of the same name are kept apart", async ({ me, server }) => {
  const rules = readFileSync(gameFile("fences"), "utf8");
  const match = (text) =>
    server.run("match", "random", "greedy", "--games=2", "--game", server.write("fences.py", text));
  match(rules.replace('"Green", "Other"', '"Old", "Older"'));
  match(rules);
  await server.restart({ game: server.write("fences.py", rules) });
  await me.open("/leaderboard");
  await expect(me.page.locator('[name="group"] option', { hasText: "current rules" })).toHaveCount(1);
  await expect(me.page.locator('[name="group"] option', { hasText: /rules [0-9a-f]{6}/ })).toHaveCount(1);
  await me.press("History");
  await me.page.locator(".history a").last().click();
  await expect(me.player(1)).toContainText("Old");
  await expect(me.page.locator(".commands > *")).toHaveText([/^Download/]);
});

test("a hostile record runs nothing, loads nothing and breaks nothing", async ({ newVisitor, server }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const bad = { fill: "url(/api/stolen)", stroke: "red; background: url(/api/stolen)", stroke_width: -1e308 };
  const many = (count, shape) => Array.from({ length: count }, (_, index) => shape(index));
  const pictures = [
    [],
    [{ shape: "circle", x: 5, y: 5, radius: 0 }],
    [{ shape: "rect", x: 0, y: 0, width: 1e-320, height: 0, radius: 1e308 }],
    [
      { shape: "rect", x: 1e308, y: -1e308, width: 1e308, height: -1e308, radius: -4, ...bad },
      { shape: "circle", x: 0, y: 0, radius: -1e308, fill: "var(--text)", action: markup },
      { shape: "polygon", points: [], ...bad },
      { shape: "line", x1: 0, y1: 0, x2: 0, y2: 0, fill: "" },
      { shape: "text", x: 0, y: 0, text: markup.repeat(3000), size: 1e308, ...bad },
      { shape: "text", x: 0, y: 0, text: "", size: 0 },
    ],
    [
      ...many(2000, () => ({ shape: "circle", x: 0, y: 0, radius: 9, fill: 1 })),
      ...many(2000, () => ({ shape: "text", x: 8, y: 8, text: "x" })),
    ],
  ];
  const pieces = { constructor: { text: markup.repeat(999), fill: bad.fill }, toString: {}, 3: { seat: 2, text: "" } };
  const boards = [[[null]], [["constructor", "toString", 3]], many(99, () => many(26, () => 1))];
  const scenes = [
    ...pictures.map((picture) => ({ view: { board: { toString: 1 } }, drawing: { picture } })),
    ...["hexagons", "lines", "squares"].flatMap((style) =>
      boards.map((board) => ({
        view: { board, [markup.repeat(50)]: markup.repeat(500), score: [1e15, -1e15] },
        drawing: { board_style: style, pieces, edge_colours: { top: bad.fill, left: 2 } },
      })),
    ),
    { view: { [markup]: "x".repeat(100_000), rows: [[markup], [{}]], rules: markup } },
  ];
  const moves = scenes.slice(1).map(() => "a1-b1/z99<b>".padEnd(64, "W"));
  const record = {
    format: 2,
    id: "hostile",
    game: "hostile",
    options: { [markup]: { toString: 1 } },
    rules: { digest: "0123456789abcdef", title: markup, sides: ["constructor", "<b>__proto__</b>"] },
    seed: "0-0",
    players: ["a", "b"],
    moves: moves.join(" "),
    opening_plies: 0,
    winner: 1,
    reason: "resign",
    times_ms: moves.map(() => 0),
    info: moves.map(() => ({ values: { a1: 1, "a1-a1": 2, [markup]: 3 } })),
    scenes: scenes.map((scene) => ({ current_turn: 1, ...scene })),
  };
  const me = await newVisitor({ viewport: { width: 360, height: 740 }, reducedMotion: "no-preference" });
  const requests = [];
  me.page.on("request", (request) => requests.push(request.url()));
  await me.open("/");
  server.import("hostile.jsonl", JSON.stringify(record));
  await me.press("History");
  await audit(me.page, ".history");
  await me.page.locator(".history a").click();
  await expect(me.page.locator("h1")).toHaveText(markup);
  await audit(me.page, ".text-view");
  await me.page.keyboard.press("Home");
  for (let ply = 0; ply < scenes.length; ply++) {
    await expect(me.page.getByLabel("Move number")).toHaveValue(`${ply}`);
    await me.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    expect(await me.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await me.page.keyboard.press("ArrowRight");
  }
  await expect(me.page.locator("main img")).toHaveCount(0);
  expect(requests.filter((url) => /stolen|\/x$/.test(url))).toEqual([]);
});

test.describe("a server that is started again with a loaded game", () => {
  test.use({ expectedComplaints: /ERR_CONNECTION|ERR_EMPTY_RESPONSE/ });

  test("is noticed by a page that was open", async ({ me, server, pair }) => {
    await me.open("/rooms");
    await expect(me.page.getByText("Nobody is playing")).toBeVisible();
    await server.restart({ game: "kalah" });
    await pair({});
    await expect(me.page.locator(".room-card")).toContainText("Kalah");
  });
});
