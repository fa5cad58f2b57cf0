import { expect, test } from "./support/fixtures.js";

test("the front page says how to connect, then follows the newest game and lists the others", async ({
  me,
  server,
  pair,
}) => {
  await me.open("/");
  await expect(me.page.locator(".cover")).toContainText(`python my_agent.py --url ${server.agentUrl}`);

  const [ada] = await pair({ game: "othello" });
  await expect(me.player(1)).toContainText("ada");
  await ada.move([5, 4]);
  await expect(me.status).toContainText("White to move");
  await expect(me.player(1).locator(".tally")).toHaveText("4discs");
  await expect(me.player(2).locator(".tally")).toHaveText("1disc");

  await pair({ game: "go" }, ["cy", "di"]);
  await expect(me.player(2)).toContainText("di");
  await expect(me.page.locator(".room-card")).toContainText(["ada"]);
});

test("the lobby's boards move, each leads to its room, and Back returns", async ({ me, pair }) => {
  const [ada] = await pair({ game: "connect-four", room: "first" });
  await pair({ game: "go", room: "second" });
  await me.open("/rooms");
  const cards = me.page.locator(".room-card");
  await expect(cards).toContainText(["Go 9×9", "Connect Four"]);
  const picture = () =>
    cards
      .last()
      .locator(".board")
      .evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await ada.move(3);
  await expect(cards.last()).toContainText("Move 2");
  await expect.poll(picture).not.toBe(before);

  await me.page.getByLabel("Game").selectOption("Connect Four");
  await expect(cards).toHaveCount(1);
  await cards.click();
  await expect(me.page).toHaveURL(/\/room\/first$/);
  await expect(me.moves).toHaveText(["4"]);
  await me.page.goBack();
  await expect(cards).toHaveCount(1);
  await me.page.goBack();
  await expect(cards).toHaveCount(2);
});

test("a latecomer can step back through a live game, which goes on meanwhile", async ({ me, pair }) => {
  const [ada, bo] = await pair({ game: "tic-tac-toe", room: "live" });
  await ada.move([0, 0]);
  await bo.move([1, 1]);
  await ada.move([2, 2]);
  await me.open("/room/live");
  await expect(me.moves).toHaveText(["a1", "b2", "c3"]);
  await me.page.keyboard.press("ArrowLeft");
  await bo.move([0, 1]);
  await expect(me.status).toContainText("You are looking at move 2 of 4");
  await expect(me.currentMove).toHaveText("b2");
  await me.press("Back to the game");
  await expect(me.currentMove).toHaveText("a2");
});

test.describe("with a pause between games", () => {
  test.use({ flags: { pause: "10m" } });

  test("two built-ins are watched to the end, with no move missing however fast they play", async ({ me, server }) => {
    await me.open("/play/watch?game=othello");
    await me.page.getByLabel("Starts as Black").selectOption("random");
    await me.page.getByLabel("Starts as White").selectOption("greedy");
    await me.press("Start watching");
    await expect(me.status).toHaveAttribute("data-tone", "over");
    const replay = await server.get(`rooms/${me.room}/game`);
    expect(replay.players).toEqual(["random", "greedy"]);
    await expect(me.moves).toHaveText(replay.moves.split(" "));
  });
});

test("the page keeps up with built-ins that play game after game unpaced", async ({ me, server }) => {
  await me.open("/play/watch?game=tic-tac-toe");
  for (const side of ["X", "O"]) await me.page.getByLabel(`Starts as ${side}`).selectOption("random");
  await me.press("Start watching");
  await expect(me.board).toBeVisible();
  const winsSoFar = async () => (await server.room(me.room)).players[0].wins;
  await expect.poll(winsSoFar).toBeGreaterThan(20);
  const reached = await winsSoFar();
  const shown = async () => Number((await me.page.locator(".heading").textContent()).match(/Series (\d+)/)?.[1]);
  await expect.poll(shown).toBeGreaterThan(reached);
});

test.describe("with a clock", () => {
  test.use({ flags: { clock: "10m+1s" } });

  test("the mover's clock runs, and an agent's fault and forfeit are shown", async ({ me, pair }) => {
    const [ada] = await pair({ game: "othello", room: "timed" });
    await me.open("/room/timed");
    await expect(me.player(1).getByRole("timer")).toHaveText(/^9:\d\d$/);
    await expect(me.player(2).getByRole("timer")).toHaveText("10:00");
    await ada.move([0, 0]);
    await expect(me.player(1)).toContainText("Illegal move");
    await expect(me.page.locator(".troubles")).toContainText("it flips no disc");
    await ada.move([0, 0]);
    await ada.move([0, 0]);
    await expect(me.status).toContainText("bo wins");
    await expect(me.status).toContainText("Black made illegal moves");
  });
});

test.describe("when the server is restarted", () => {
  test.use({ expectedComplaints: /WebSocket connection|Failed to load resource/ });

  test("the page says so, and carries on by itself", async ({ me, server, pair }) => {
    await pair({ room: "again" });
    await me.open("/room/again");
    await expect(me.player(1)).toContainText("ada");
    await server.stop();
    await expect(me.status).toContainText("Reconnecting");
    await server.start();
    await pair({ room: "again" }, ["cy", "di"]);
    await expect(me.player(1)).toContainText("cy");
    await expect(me.status).toContainText("Black to move");
  });
});

test("a person can take the seat opposite a waiting agent", async ({ me, agent }) => {
  const ada = await agent({ name: "ada" });
  await me.open("/");
  await me.press("Join the game");
  await ada.move([5, 4]);
  await me.play("d6");
});
