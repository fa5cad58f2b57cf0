import { audit, SCREENS } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";
import { actionButtons, clickOn, colourOn, gameFile, hasColour, playAction } from "./support/loaded.js";

const BEST_LABEL = [255, 216, 77];

/** The options to choose, the title that they give, and a part of the rules. */
const GAMES = {
  breakthrough: {
    choices: ["6"],
    title: "Breakthrough, size 6",
    rule: "Be the first to bring a piece to the far row.",
  },
  hex: { choices: ["5", "Off"], title: "Hex, size 5, swap off", rule: "Red connects the top and the bottom" },
  amazons: { choices: [], title: "Amazons", rule: "From there, it shoots an arrow" },
  kalah: { choices: ["3"], title: "Kalah, seeds 3", rule: "If the last seed lands in your store, you move again." },
};

for (const [game, { choices, title, rule }] of Object.entries(GAMES)) {
  test.describe(game, () => {
    test.use({ flags: { game } });

    test("is played to the end by clicks, and then replayed", async ({ me, server }) => {
      await me.open(`/play/computer`);
      for (const name of [...choices, "Other"]) await me.page.getByRole("radio", { name, exact: true }).check();
      await me.page.getByLabel("Level or algorithm").selectOption("random");
      await me.press("Start the game");
      await expect(me.page.locator("h1")).toHaveText(title);
      await me.playOut(async () => playAction(me, (await me.position()).valid_actions[0]));

      const { result, moves, game_id: id } = await me.position();
      expect(result.reason).toBe("finished");
      await me.press("Replay");
      await expect(me.page).toHaveURL(`${server.url}/game/${id}`);
      await expect(me.moves).toHaveText(moves.split(" "));
      await me.press("Rules");
      await expect(me.page.getByRole("region", { name: "Rules" })).toContainText(rule);
    });

    test("passes axe and fits the screen", async ({ newVisitor }) => {
      for (const screen of SCREENS) {
        const me = await newVisitor(screen);
        await me.open("/play");
        await me.page.getByText(/^The rules of/).click();
        await expect(me.page.locator(".setup .rules")).toContainText(rule);
        await audit(me.page, ".setup");
        await me.start("local", { game });
        await playAction(me, (await me.position()).valid_actions[0]);
        await me.press("Rules");
        await audit(me.page, ".rules");
      }
    });
  });
}

test.describe("hex", () => {
  test.use({ flags: { game: "hex" } });

  test("a friend swaps with a button", async ({ me, newVisitor }) => {
    const friend = await newVisitor();
    await me.start("friend", { game: "hex" }, { choices: ["Red"], name: "Ada" });
    await friend.join(me.room, "Bo");
    await playAction(me, "c1");
    await expect(actionButtons(friend)).toHaveText(["swap"]);
    await expect(actionButtons(me)).toHaveCount(0);
    await clickOn(friend, "c1");
    await expect(friend.notice).toHaveText("No legal move starts at c1");
    await friend.press("swap");
    await expect(me.moves).toHaveText(["c1", "swap"]);
    const isBlue = ([red, , blue]) => blue > red + 100;
    await expect.poll(async () => isBlue(await colourOn(me, "a3", [0.25, 0]))).toBe(true);
  });

  test("two built-in agents are watched, also on the front page and in the lobby", async ({ me, newVisitor }) => {
    await me.start("watch", { game: "hex" }, { choices: ["5"] });
    await me.moves.nth(2).waitFor({ state: "attached" });
    const other = await newVisitor();
    await other.open("/");
    await expect(other.page.locator("h1")).toHaveText("Hex, size 5");
    await other.press("Watch");
    await expect(other.page.locator(".room-card")).toContainText("Hex, size 5");
  });
});

test.describe("kalah", () => {
  test.use({ flags: { game: "kalah" } });

  test("a player moves twice in a row, and an agent's values show on the picture", async ({ me, agent }) => {
    await me.start("agent", { game: "kalah" }, { choices: ["South"] });
    const other = await agent({ room: me.room });
    await playAction(me, "3");
    await playAction(me, "6");
    await expect(me.page.locator(".moves li .piece")).toHaveCount(2);
    await expect(me.page.locator(".moves li").getByRole("img", { name: "South" })).toHaveCount(2);
    await expect(me.player(1).locator(".tally b")).toHaveText("2");
    expect(await hasColour(me, BEST_LABEL)).toBe(false);
    await other.move("1", { values: { 1: 0.5, 4: 2 } });
    await expect.poll(() => hasColour(me, BEST_LABEL)).toBe(true);
  });
});

test.describe("a game on lines, with buttons", () => {
  test.use({ flags: { game: gameFile("pawns") } });

  test("buttons finish a promotion, and names keep their letter case", async ({ me }) => {
    await me.start("local", { game: "pawns" }, { choices: ["On"] });
    await expect(me.page.locator(".fields div")).toHaveText(["hightrue", "moves left3"]);
    await expect(actionButtons(me)).toHaveText(["z9", "fail"]);
    await clickOn(me, "a3", "a4");
    await expect(actionButtons(me)).toHaveText(["a3-a4=Q", "a3-a4=q", "Cancel"]);
    await audit(me.page, ".actions");
    await me.press("a3-a4=q");
    await me.press("pass");
    await expect(me.moves).toHaveText(["a3-a4=q", "pass"]);
    await me.press("Rules");
    await expect(me.page.locator(".rules p").last()).toHaveText("These <b>rules</b> are hard-wrapped.");
  });

  test("an action whose cells begin another can be finished, or continued", async ({ me }) => {
    await me.start("local", { game: "pawns" });
    await me.awaitTurn();
    await clickOn(me, "b1", "b2");
    await me.press("b1-b2");
    await expect(me.moves).toHaveText(["b1-b2"]);
    await me.press("Take back");
    await expect(me.moves).toHaveCount(0);
    await playAction(me, "b1-b2-b3");
  });

  test("the keyboard goes from the board to the buttons, and back", async ({ me }) => {
    await me.start("local", { game: "pawns" });
    await me.awaitTurn();
    await me.board.focus();
    for (const key of ["ArrowLeft", "ArrowLeft", "Enter", "ArrowUp", "Enter"]) await me.page.keyboard.press(key);
    await expect(actionButtons(me).first()).toBeFocused();
    await me.page.keyboard.press("Enter");
    await expect(me.moves).toHaveText(["a3-a4=Q"]);
    await expect(me.board).toBeFocused();
  });

  test("lines go through the cells' centres, and not to a missing cell", async ({ me }) => {
    await me.start("local", { game: "pawns" });
    const isLine = async (name, shift) => (await colourOn(me, name, shift))[0] < 150;
    await expect.poll(() => isLine("e2", [0, -0.5])).toBe(true);
    expect(await isLine("e2", [-0.5, -0.5])).toBe(false);
    expect(await isLine("e3", [0, -0.5])).toBe(false);
  });

  test("when the rules raise, the game is aborted, and the page says why", async ({ me }) => {
    await me.start("local", { game: "pawns" });
    await me.press("fail");
    await expect(me.status).toContainText("Game aborted");
    await expect(me.status).toContainText(/The rules failed: .*<i>no such pawn<\/i>/);
    await expect(actionButtons(me)).toHaveCount(0);
  });
});

test.describe("a picture", () => {
  test.use({ flags: { game: gameFile("fences") } });

  test("shapes play their valid actions, and the other actions get buttons", async ({ me }) => {
    await me.start("local", { game: "fences" });
    await expect(actionButtons(me)).toHaveText(["wait"]);
    await expect(me.page.getByRole("button", { name: "Rules" })).toHaveCount(0);
    await clickOn(me, "flag");
    await playAction(me, "fence");
    await me.awaitTurn();
    await me.board.focus();
    await me.page.keyboard.press("Enter");
    await me.press("wait");
    await expect(me.moves).toHaveText(["fence", "roof", "wait"]);
  });

  test("each seat sees its own picture", async ({ me, newVisitor }) => {
    const [friend, spectator] = [await newVisitor(), await newVisitor()];
    await me.start("friend", { game: "fences" }, { choices: ["Green"], name: "Ada" });
    await friend.join(me.room, "Bo");
    await spectator.open(`/room/${me.room}`);
    await expect(spectator.board).toBeVisible();
    const flags = () => Promise.all([me, friend, spectator].map(async (each) => `${await colourOn(each, "flag")}`));
    await expect.poll(flags).toEqual(["255,0,0", "0,0,255", "0,0,0"]);
  });
});

test.describe("a game with chance, shown as text", () => {
  test.use({ flags: { game: gameFile("auction") } });

  for (const screen of SCREENS) {
    test(`one of thousands of actions is found by its name, at ${screen.viewport.width} px`, async ({ newVisitor }) => {
      const me = await newVisitor(screen);
      await me.start("local", { game: "auction" });
      await expect(me.page.locator(".text-view dd")).toHaveText(["none", "<b>a vase</b>", /^\d+$/, "none"]);
      await expect(actionButtons(me)).toHaveCount(100);
      await audit(me.page, ".text-view");
      await actionButtons(me).last().scrollIntoViewIfNeeded();
      await expect(actionButtons(me).nth(199)).toHaveText("199");
      const search = me.page.getByLabel("Find a move");
      await search.fill("299");
      await me.press("2990");
      await expect(me.moves).toHaveCount(1);
      await search.fill("7");
      await search.press("Enter");
      await expect(actionButtons(me)).toHaveText(["0", "1", "2"]);
      await expect(me.page.locator(".commands > *")).toHaveText(["Restart", "Resign"]);
      await actionButtons(me).last().dblclick();
      await expect(me.moves).toHaveCount(3);
      await me.press("1");
      await expect(me.page.locator(".text-view dd").first()).toHaveText("2990, 7, 2, 1");
      await me.press("Replay");
      await expect(me.page.locator(".commands > *")).toHaveText([/^Download/]);
    });
  }
});
