import { audit, SCREENS } from "./support/audit.js";
import { expect, test } from "./support/fixtures.js";

for (const screen of SCREENS) {
  test(`every page passes axe and fits ${screen.viewport.width} px, in ${screen.colorScheme}`, async ({
    newVisitor,
    agent,
  }) => {
    const me = await newVisitor(screen);
    const check = (landmark) => audit(me.page, landmark);

    await me.open("/");
    await check(".cover .card");
    await me.open("/play?game=go");
    await check(".setup");
    await me.start("agent", { game: "othello" });
    const other = await agent({ room: me.room, name: "a long name, ".repeat(4) });
    await me.play("f5");
    await other.move([0, 0]);
    await other.move([3, 5], { eval: 1, note: "a note" });
    await check(".plot");
    await me.press("Watch");
    await check(".room-card");
    await me.page.goBack();
    await other.resignAfter(2);
    await check('[data-tone="win"]');
    await me.press("History");
    await check(".history");
    await me.page.locator(".history a").click();
    await check(".plot");
    await me.press("Events");
    await check(".empty");
    await me.press("Ratings");
    await check(".empty");
  });
}

test("the first load is under 100 KB compressed", async ({ me }) => {
  const requests = [];
  me.page.on("request", (request) => requests.push(request));
  await me.open("/");
  await expect(me.page.locator(".cover .card")).toBeVisible();
  const sizes = await Promise.all(requests.map((request) => request.sizes()));
  const total = (part) => sizes.reduce((sum, size) => sum + size[part], 0);
  const bytes = total("responseBodySize");
  console.log(
    `First load: ${bytes} bytes in ${sizes.length} responses, and ${total("responseHeadersSize")} of headers.`,
  );
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(100_000);
});

test("an idle page asks for no frames, and changes nothing", async ({ newVisitor, pair }) => {
  const me = await newVisitor({ reducedMotion: "no-preference" });
  await me.page.addInitScript(() => {
    window.work = 0;
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => (window.work++, request(callback));
    new MutationObserver(() => window.work++).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  await pair({ game: "go" });
  const [ada] = await pair({ game: "othello" });
  await me.open("/");
  await expect(me.status).toContainText("Black to move");
  await ada.move();
  await expect(me.moves).toHaveCount(1);

  // Two polls of the rooms make a stretch of time that is long enough on a machine of any speed.
  async function workOverTwoPolls() {
    await me.page.evaluate(() => (window.work = 0));
    for (let poll = 0; poll < 2; poll++) await me.page.waitForResponse(/api\/rooms\?/);
    return me.page.evaluate(() => window.work + document.getAnimations().length);
  }
  await expect.poll(workOverTwoPolls).toBe(0);
});
