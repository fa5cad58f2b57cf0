// On another machine of the network the page is no secure context, and browsers withhold some features from it.

import { findChromium } from "./support/browsers.js";
import { expect, test } from "./support/fixtures.js";

const HOST = "arena.test";

test.use({
  launchOptions: { executablePath: findChromium(), args: [`--host-resolver-rules=MAP ${HOST} 127.0.0.1`] },
  flags: { "allow-origin": `http://${HOST}` },
});

test("friends play a game at an address that is not the machine's own name", async ({ server, newVisitor }) => {
  const url = server.url.replace("localhost", HOST);
  const [host, guest] = [await newVisitor({ url }), await newVisitor({ url })];
  await host.start("friend", { game: "tic-tac-toe" });
  expect(await host.page.evaluate(() => isSecureContext)).toBe(false);
  await expect(host.page.locator(".copyable code")).toHaveText(`${url}/room/${host.room}`);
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
