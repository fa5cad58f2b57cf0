// A friend's room is for the friend.

import { expect, test } from "./support/fixtures.js";

test("an invitation is on no list, and its link can be pasted into the code box", async ({ me, newVisitor }) => {
  await me.start("friend", { game: "go" }, { name: "Host" });
  const link = await me.page.locator(".copyable code").textContent();
  const friend = await newVisitor();
  await friend.open("/rooms");
  await expect(friend.page.getByText("Nobody is playing")).toBeVisible();
  await friend.open("/");
  await expect(friend.page.getByText("No game is being played")).toBeVisible();
  await friend.page.getByLabel("Room code").fill(` Come and play: ${link}?from=chat `);
  await friend.press("Join");
  await expect(friend.page.getByText("Host is waiting for an opponent")).toBeVisible();
});

test("neither an onlooker nor a later occupant reads the chat", async ({ me, agent, newVisitor }) => {
  await me.start("friend", { game: "tic-tac-toe" }, { name: "Host" });
  const first = await agent({ room: me.room, name: "First", human: true });
  first.send({ action: "chat", text: "a secret" });
  await me.say("another");
  await expect(me.chat.locator("p")).toHaveCount(2);

  const later = await newVisitor();
  await later.open(`/room/${me.room}`);
  await later.press("Chat");
  await expect(later.chat).toBeEmpty();
  first.leave();
  await later.press("Take the free seat");
  await expect(later.page.locator(".player .badge")).toBeVisible();
  await me.say("welcome");
  await later.page.getByRole("button", { name: /^Chat/ }).click();
  await expect(later.chat).toHaveText("Host welcome");
  await expect(me.chat.locator("p")).toHaveCount(3);
});
