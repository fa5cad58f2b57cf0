import { audit, SCREENS } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";

/** Moves 2, 3, 5 and 6 change the outcome. */
const BLUNDERS = "# arena: tic-tac-toe\nb2 b1 b3 a1 a3 a2 c3";

/** Its analysis outlasts any test. */
const LONG = `# arena: go {"size":19}\n${[3, 7, 10, 13, 17].flatMap((row) => [..."ABCDEFGHJKLMNOPQRST"].map((column) => column + row)).join(" ")}`;

async function stored(server, transcript) {
  server.import("game.txt", transcript);
  return (await server.get("games")).games[0].id;
}

/** The cells that have the green of the better move's ring on them. */
function ringed(me, id, game) {
  return me.board.evaluate(
    async (canvas, [id, game]) => {
      const [painter] = (await import("/js/arena.js")).arena.games
        .filter(({ name }) => name === game)
        .map((game) => game.painter);
      const { positions } = await (await fetch(`/api/games/${id}`)).json();
      const position = positions[document.querySelector(".stepper input").valueAsNumber - 1];
      const { left, top, side } = painter.view(position);
      const probe = new OffscreenCanvas(canvas.width, canvas.width).getContext("2d");
      probe.drawImage(canvas, 0, 0);
      const pixels = new Uint32Array(probe.getImageData(0, 0, canvas.width, canvas.width).data.buffer);
      const scale = side / canvas.width;
      const names = new Set();
      pixels.forEach((colour, index) => {
        const [x, y] = [left + (index % canvas.width) * scale, top + (index / canvas.width) * scale];
        if (colour === 0xffa0ff4d) names.add(painter.moveAt(position, Math.floor(x), Math.floor(y)).name);
      });
      return [...names];
    },
    [id, game],
  );
}

test("one button draws the analysis, whose marks lead to their moves by click and by key", async ({ me, server }) => {
  const id = await stored(server, BLUNDERS);
  const loaded = [];
  me.page.on("request", (request) => request.url().includes("analysis") && loaded.push(request.url()));
  await me.open(`/game/${id}`);
  await expect(me.moves).toHaveCount(7);
  expect(loaded).toEqual([]);

  await me.press("Analyze");
  await expect(me.page.locator(".mark.blunder")).toHaveCount(4);
  await expect(me.page.locator(".plot .estimate")).toHaveCount(0);
  await me.press("Move 6: blunder");
  await expect(me.status).toContainText(/gives O a proven loss.* The best move, c1, gives a proven win/);
  await expect(me.page.locator(".moves li[aria-current]")).toContainText("Blunder. Best was c1.");
  await expect.poll(() => ringed(me, id, "tic-tac-toe")).toEqual(["c1"]);
  await me.page.keyboard.press("p");
  await expect(me.currentMove).toHaveText("a3");
  await me.press("Previous mistake");
  await expect(me.spoken).toContainText("Move 3: blunder");
  await me.page.keyboard.press("n");
  await expect(me.currentMove).toHaveText("a3");

  await me.press("Hide");
  await expect(me.page.locator(".mark, .verdict")).toHaveCount(0);
  await expect.poll(() => ringed(me, id, "tic-tac-toe")).toEqual([]);
  await me.page.reload();
  await expect(me.page.locator(".mark")).toHaveCount(4);
});

test("play from here offers the better move to the side that blundered", async ({ me, server }) => {
  const id = await stored(server, BLUNDERS);
  server.run("analyze", id);
  const { best } = (await server.get(`games/${id}/analysis`)).moves[1];
  await me.open(`/game/${id}?move=2`);
  await me.press("Play from here");
  await expect(me.page.locator(".origin")).toContainText(`O plays ${best} instead of b1`);
  await me.press("Continue after b1 instead");
  await expect(me.page.getByRole("radio", { name: "X", exact: true })).toBeChecked();
  await me.page.goBack();
  await expect(me.page.getByRole("radio", { name: "O", exact: true })).toBeChecked();
  await me.press("Start the game");
  await me.awaitTurn();
  await expect(me.player(2)).toContainText("you");
  await expect(me.moves).toHaveText(["b2", best, /./]);

  // A move that ends the game is left for the person to play.
  await me.open(`/game/${id}?move=6`);
  await me.press("Play from here");
  await expect(me.page.locator(".origin")).toContainText("c1, ends the game");
  await me.press("Start the game");
  await me.play("c1");
  await expect(me.status).toHaveAttribute("data-tone", "win");
});

test("a stored analysis says how strong it is, and stronger ones are offered up to the limit", async ({
  me,
  server,
}) => {
  const id = await stored(server, "# arena: othello\nf5");
  const strength = me.page.locator(".strength");
  server.run("analyze", id, "--effort=0.03");
  await me.open(`/game/${id}`);
  for (const [stored, offered] of [
    [0.03, 1],
    [1, 3],
    [3, 10],
  ]) {
    await expect(strength).toContainText(`analysis: effort ${stored}`);
    await me.press(`Stronger: effort ${offered}`);
  }
  await expect(strength).toContainText("analysis: effort 10", { timeout: 120_000 });
  await expect(strength.getByRole("button")).toHaveCount(0);
  expect((await server.get(`games/${id}/analysis`)).effort).toBe(10);
});

test("the better move is on the board in every game, and estimates look it", async ({ me, server }) => {
  for (const [game, moves] of [
    ["othello", "f5 f6 e6 f4 g7"],
    ["connect-four", "1 1 7 7 1"],
    ["ultimate-tic-tac-toe", "e5 d4 a1 b2 d5"],
    ["go", "E5 A1 A9 J1 J9"],
  ]) {
    const id = await stored(server, `# arena: ${game}\n${moves}`);
    server.run("analyze", id, "--effort=0.03");
    const { number, best } = (await server.get(`games/${id}/analysis`)).moves.find(({ move, best }) => move !== best);
    await me.open(`/game/${id}?move=${number}`);
    await expect(me.status).toContainText(`The best move, ${best}, gives about`);
    await expect(me.page.locator(".plot .estimate")).toHaveCount(1);
    await expect.poll(() => ringed(me, id, game)).toEqual([best]);
  }
});

test("the players' own evaluations are drawn with it, and it passes axe", async ({ newVisitor, server }) => {
  server.run("match", "minimax:depth=1", "random", "--game=ttt", "--games=2", "--seed=1", "--openings=none");
  server.run("analyze", "--event=last");
  const { games } = await server.get("games?player=random&result=lost");
  for (const screen of SCREENS) {
    const me = await newVisitor(screen);
    await me.open(`/game/${games[0].id}`);
    await me.press("Previous mistake");
    await audit(me.page, ".mark");
    const own = me.page.locator(".analysis .plot [class^=series]");
    await expect(own).toBeVisible();
    await me.page.getByRole("switch").click();
    await expect(own).toBeHidden();
  }
});

test("cancelling, or leaving the page, lets the next asker in", async ({ me, newVisitor, server }) => {
  const [long, other] = [await stored(server, LONG), await newVisitor()];
  for (const [ply, leave] of ["Cancel", "History"].entries()) {
    await other.open(`/game/${await stored(server, BLUNDERS.slice(0, -3 - 3 * ply))}`);
    await me.open(`/game/${long}`);
    await me.press("Analyze");
    await expect(me.page.getByRole("progressbar")).toHaveAttribute("max", "96");
    await other.press("Analyze");
    await expect(other.page.getByText("Waiting for other analyses")).toBeVisible();
    await me.press(leave);
    await expect(other.page.locator(".mark").first()).toBeVisible();
    await expect(me.page.getByRole("progressbar")).toHaveCount(0);
  }
  expect((await server.get(`games/${long}`)).analyzed).toBe(false);
});

test("an event's own server offers no new analysis", async ({ me, server }) => {
  const id = await stored(server, BLUNDERS);
  await server.watch("match", "random", "random", "--pace=1m");
  await me.open(`/game/${id}`);
  await expect(me.page.locator(".commands > *")).toHaveText(["Standings", /Download/]);
  const refusal = await fetch(`${server.url}/api/games/${id}/analysis`, { method: "POST" });
  expect([refusal.status, (await refusal.json()).error]).toEqual([503, expect.stringContaining("arena analyze")]);
});

test.describe("a server that goes away", () => {
  test.use({ expectedComplaints: /Failed to load resource/ });

  test("is said to have, and the button comes back", async ({ me, server }) => {
    await me.open(`/game/${await stored(server, LONG)}`);
    await me.press("Analyze");
    await expect(me.page.getByRole("progressbar")).toHaveAttribute("max", "96");
    await server.stop();
    await expect(me.notice).toHaveText("No analysis: the server cannot be reached.");
    await expect(me.page.getByRole("button", { name: "Analyze" })).toBeVisible();
  });
});
