// On another machine of the network the page is no secure context, and browsers withhold some features from it.

import { networkInterfaces } from "node:os";
import { expect, test } from "./support/fixtures.js";

const address = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === "IPv4" && !internal)?.address;

test.skip(!address, "this machine has no network address");
test.use({ flags: { host: address } });

test("friends play a game at the machine's network address", async ({ server, newVisitor }) => {
  const [host, guest] = [await newVisitor(), await newVisitor()];
  await host.start("friend", { game: "tic-tac-toe" });
  expect(await host.page.evaluate(() => isSecureContext)).toBe(false);
  await expect(host.page.locator(".copyable code")).toHaveText(`${server.url}/room/${host.room}`);
  await host.press("Copy the link");
  await expect(host.spoken).toContainText("Copied");

  await guest.join(host.room, "Guest");
  await host.play("a1");
  await guest.page.reload();
  for (const [turn, move] of ["a2", "b1", "b2", "c1"].entries()) await [guest, host][turn % 2].play(move);
  await expect(guest.status).toContainText("You lose");
  await host.press("Replay");
  await expect(host.status).toContainText("X has won");
});
