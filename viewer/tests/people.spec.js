import { expect, test } from "./support/fixtures.js";

async function meet(me, newVisitor, game) {
  await me.start("friend", { game }, { name: "Host" });
  const link = await me.page.locator(".copyable code").textContent();
  const friend = await newVisitor();
  await friend.page.goto(link);
  await expect(friend.page.getByText("Host is waiting for an opponent")).toBeVisible();
  await friend.page.getByLabel("Your name").fill("Friend");
  await friend.press("Join the game");
  await me.awaitTurn();
  return friend;
}

test("two at one screen play to a winning line, and swap sides for the rematch", async ({ me }) => {
  await me.start("local", { game: "connect-four" });
  await me.play("1", "2", "1", "2", "1", "2");
  await me.page.reload();
  await me.play("1");
  await expect(me.status).toContainText("Player 1 wins");
  await expect.poll(() => me.colourAt("1", [0.5, 3])).toEqual([255, 255, 255]);
  await me.press("Rematch");
  await expect(me.player(1)).toContainText("Player 2");
  await expect(me.player(2)).toContainText("1 win");
});

test("go shows the count before the last pass, and how it came about", async ({ me }) => {
  const opening = "C1 A1 C2 pass C3 pass C4 pass";
  await me.start("local", { game: "go", options: '{"size":5,"komi":0.5}', opening });
  await me.play("C5");
  await me.press("Pass");
  await expect(me.status).toContainText("If Black passes too, Black wins 15–1.5");
  await me.press("Yes, pass");
  await expect(me.notice).toHaveText("White passes");
  await me.awaitTurn();
  await me.press("Pass");
  await expect(me.status).toContainText("This pass ends the game: Black wins 15–1.5");
  await expect.poll(async () => Math.max(...(await me.colourAt("E3", [0.4, 0.4])))).toBeLessThan(40);
  await me.press("Yes, pass");
  await expect(me.status).toContainText("Black: 5 stones + 10 territory");
  await expect(me.status).toContainText("White: 1 stone + 0 territory + 0.5 komi. Neutral: 9.");
});

test("friends play by a link, chat, and agree on a rematch", async ({ me, newVisitor }) => {
  const friend = await meet(me, newVisitor, "tic-tac-toe");
  await friend.press("Chat");
  await friend.page.getByLabel("Message").fill("<b>good luck</b>");
  await friend.press("Send");
  await expect(me.notice).toHaveText("Friend: <b>good luck</b>");
  await me.page.getByRole("button", { name: "Chat" }).click();
  await expect(me.page.getByRole("log", { name: "Chat" })).toHaveText("Friend <b>good luck</b>");

  for (const [turn, move] of ["a1", "a2", "b1", "b2", "c1"].entries()) await [me, friend][turn % 2].play(move);
  await expect(me.status).toContainText("You win");
  await expect(friend.status).toContainText("You lose");
  await friend.press("Rematch");
  await expect(me.status).toContainText("Friend wants a rematch");
  await me.press("Rematch");
  await friend.play("b2");

  await me.press("Restart");
  await me.press("Yes, restart");
  await expect(friend.status).toContainText("Host asks to start again");
  await friend.press("Restart");
  await friend.press("Yes, restart");
  await expect(me.moves).toHaveCount(0);
});

test("a friend's leaving and coming back is told", async ({ me, newVisitor }) => {
  const friend = await meet(me, newVisitor, "othello");
  await me.play("f5");
  await friend.page.goto("about:blank");
  await expect(me.status).toContainText("Friend lost the connection");
  await friend.page.goBack();
  await expect(me.spoken).toContainText("Friend is back");
  await friend.play("d6");
  await friend.press("Resign");
  await friend.press("Yes, resign");
  await expect(friend.status).toContainText("You lose");
  await friend.press("New game");
  await expect(me.status).toContainText("Friend is away");
});

test("an invitation outlasts a reload, names --host, and its code can be typed", async ({ me, newVisitor }) => {
  await me.start("friend", { game: "othello" }, { choices: ["White"] });
  await me.page.reload();
  await expect(me.page.locator(".cover")).toContainText("--host 0.0.0.0");
  const code = await me.page.locator(".room-code").textContent();
  expect(code).toMatch(/^[a-z0-9]{6}$/);

  const friend = await newVisitor();
  await friend.open("/");
  await friend.page.getByLabel("Room code").fill(code.toUpperCase());
  await friend.press("Join");
  await expect(friend.page).toHaveURL(new RegExp(`/room/${code}$`));
  await friend.press("Join the game");
  await friend.play("f5");
  await me.awaitTurn();
});

test("a person's own agent joins by the address on the page, and they play to the end", async ({
  me,
  server,
  agent,
}) => {
  await me.start("agent", { game: "tic-tac-toe" });
  const command = me.page.locator(".way:not([hidden]) .copyable");
  await expect(command).toHaveText(`python my_agent.py --url ${server.agentUrl} --room ${me.room}`);
  await me.press("Other");
  await expect(command).toHaveText(`${server.agentUrl}/?room=${me.room}`);

  const mine = await agent({ room: me.room, name: "my agent" });
  await me.play("b2");
  await mine.move([0, 0], { note: "a corner" });
  await me.play("b1");
  await mine.move([2, 2]);
  await me.play("b3");
  await expect(me.status).toContainText("You win");
  await expect(me.page.getByText("a corner")).toBeVisible();
});

test("an agent that is stopped and fixed can come back to the same room", async ({ me, agent }) => {
  await me.start("agent", { game: "tic-tac-toe" });
  const first = await agent({ room: me.room, name: "v1" });
  await me.awaitTurn();
  first.leave();
  await expect(me.status).toContainText("O forfeits: it left");
  const second = await agent({ room: me.room, name: "v2" });
  await me.press("Start the game");
  await me.play("b2");
  second.leave();
  await me.press("Rematch");
  await expect(me.page.locator(".cover")).toContainText(`--room ${me.room}`);
  await agent({ room: me.room, name: "v3" });
  await me.play("a1");
});
