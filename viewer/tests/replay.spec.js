import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";

/** Stores a game of Othello that White resigns after three moves. */
async function shortGame(pair, names) {
  const [, bo] = await pair({ game: "othello", opening: "f5 d6 c3" }, names);
  return bo.resignAfter(3);
}

test("the history is paged and filtered, and its address says how", async ({ me, pair }) => {
  await shortGame(pair, ["cy", "ada"]);
  for (let game = 0; game < 25; game++) {
    const [ada] = await pair({ game: "tic-tac-toe", room: `game${game}` });
    await ada.resignAfter(0);
  }
  const rows = me.page.locator(".history li");
  await me.open("/games");
  await expect(rows).toHaveCount(25);
  await me.press("Older");
  await expect(rows).toContainText(["White resigned"]);
  await me.page.goBack();
  await expect(rows).toHaveCount(25);

  await me.page.getByLabel("Game").selectOption("Othello");
  await expect(rows).toHaveCount(1);
  await me.page.getByRole("searchbox", { name: "Player" }).fill("ada");
  await me.page.keyboard.press("Enter");
  await me.page.getByLabel("Result").selectOption("This player won");
  await expect(me.page.getByText("No games match")).toBeVisible();
  await me.page.getByLabel("Result").selectOption("This player lost");
  await expect(me.page).toHaveURL(/\/games\?game=othello&player=ada&result=lost$/);
  await rows.click();
  await expect(me.status).toContainText("cy wins");
});

test("a replay steps by buttons, keys, slider and move list, and keeps its place in the address", async ({
  me,
  pair,
}) => {
  await me.open(`/game/${await shortGame(pair)}`);
  await expect(me.currentMove).toHaveText("c3");
  await me.press("First position");
  await expect(me.player(1).locator(".tally b")).toHaveText("2");
  await me.press("Next move");
  await expect(me.player(1).locator(".tally b")).toHaveText("4");
  await me.page.keyboard.press("ArrowRight");
  await expect(me.currentMove).toHaveText("d6");
  await me.moves.first().click();
  await expect(me.currentMove).toHaveText("f5");
  await me.page.getByRole("slider").fill("2");
  await expect(me.page).toHaveURL(/\?move=2$/);
  await me.page.reload();
  await expect(me.currentMove).toHaveText("d6");
});

test("a record is downloaded", async ({ me, pair }) => {
  const id = await shortGame(pair);
  await me.open(`/game/${id}`);
  await me.page.getByText("Download").click();
  const [download] = await Promise.all([me.page.waitForEvent("download"), me.press("As jsonl")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toMatchObject({ id, moves: "f5 d6 c3" });
});

test("play from here starts at the position on show, as the side to move", async ({ me, pair }) => {
  await me.open(`/game/${await shortGame(pair)}?move=1`);
  await me.press("Play from here");
  await expect(me.page.getByText("after 1 move, with White to move")).toBeVisible();
  await me.press("Play your own agent");
  await expect(me.page.getByText("after 1 move, with White to move")).toBeVisible();
  await me.page.goBack();
  await me.press("Start the game");
  await me.play("f6");
  await expect(me.moves.first()).toHaveText("f5");
  await expect(me.player(2)).toContainText("you");
});

test.describe("a loss on time", () => {
  test.use({ flags: { "move-time": "100ms" } });

  for (const [when, opening] of [
    ["at move 0", undefined],
    ["while ahead on the board", "f5 f4 d3 d6"],
  ]) {
    test(`${when} is replayed with the right winner and reason`, async ({ me, pair }) => {
      const [ada] = await pair({ game: "othello", opening });
      const { game_id: id, score } = await ada.gameOver();
      expect(score[0] > score[1]).toBe(Boolean(opening));
      await me.open(`/game/${id}`);
      await expect(me.status).toContainText("bo wins");
      await expect(me.status).toContainText("Black ran out of time");
      await expect(me.player(2).getByLabel("winner")).toBeVisible();
    });
  }
});

test("an imported record with no date, times or result is listed and replayed", async ({ me, server }) => {
  server.import("game.sgf", "(;GM[1]SZ[13]PB[黒]PW[白]AB[dd][jj];W[cc];B[cd])");
  await me.open("/games");
  await me.page.getByRole("link", { name: "Go 13×13" }).click();
  await expect(me.status).toContainText("No result");
  await expect(me.player(2)).toContainText("白");
  await expect(me.moves).toHaveText(["C11", "C10"]);
  await me.press("First position");
  await me.press("Play from here");
  await me.press("Start the game");
  await me.play("C11");
});

test("a record's own result is shown, and its date is the same day in New York", async ({ newVisitor, server }) => {
  server.import("game.sgf", "(;GM[1]SZ[5]KM[0.5]PB[ada]PW[bo]DT[2020-04-10]RE[W+25.5];B[aa];W[cc];B[];W[cd];B[];W[])");
  const me = await newVisitor({ timezoneId: "America/New_York", locale: "en-US" });
  await me.open("/games");
  await expect(me.page.locator(".history .verdict")).toHaveText("White winsW+25.5");
  await expect(me.page.locator(".history time")).toHaveText("Apr 10, 2020");
  await me.page.locator(".history a").click();
  await expect(me.status).toContainText(/bo wins.*W\+25\.5/);
  await expect(me.page.locator(".table")).not.toContainText(/points|territory/);
  await expect(me.page.locator(".heading span")).toHaveText("Apr 10, 2020");
});

test("play from here works at and after two passes that did not end a record", async ({ me, server }) => {
  server.import("game.sgf", "(;GM[1]SZ[9];B[ee];W[cc];B[];W[];B[gg];W[cg])");
  const [{ id }] = (await server.get("games")).games;
  for (const [move, side] of [
    [4, 1],
    [5, 2],
  ]) {
    await me.open(`/game/${id}?move=${move}`);
    await me.press("Play from here");
    await me.press("Start the game");
    await expect(me.player(side)).toContainText("you");
    await me.play("A1");
    expect((await server.room(me.room)).board.flat().filter(Boolean).length).toBeGreaterThanOrEqual(move - 1);
  }
});

test.describe("on a server whose games have a handicap", () => {
  test.use({ flags: { game: "go", option: "handicap=4" } });

  test("play from here adds none to an even game", async ({ me, server }) => {
    server.import("game.sgf", "(;GM[1]SZ[9];B[cc];W[ee];B[gg])");
    await me.open(`/game/${(await server.get("games")).games[0].id}?move=2`);
    await me.press("Play from here");
    await expect(me.page.getByText("after 2 moves, with Black to move")).toBeVisible();
    await me.press("Start the game");
    await me.awaitTurn();
    expect((await server.room(me.room)).board.flat().filter(Boolean)).toEqual([1, 2]);
  });
});

test.describe("an address that leads nowhere", () => {
  test.use({ expectedComplaints: /status of 4\d\d/ });

  test("says why", async ({ me }) => {
    for (const path of ["/game/nothing", "/games?game=chess", "/play?opening=a1", "/room/no%20spaces"]) {
      await me.open(path);
      await expect(me.page.locator(".empty")).toContainText(/cannot (be shown|enter)/);
    }
    await me.open("/room/unopened");
    await expect(me.page.getByText("This room is not open")).toBeVisible();
  });
});
