// The main ways to play, in Firefox. Playwright drives only a build of its own, so these tests use Puppeteer.

import puppeteer from "puppeteer-core";
import { findFirefox } from "./support/browsers.js";
import { expect, test as base } from "./support/fixtures.js";
import { gameFile, pointAt } from "./support/loaded.js";
import { pointOf } from "./support/visitor.js";

/** Firefox asks no host for anything: it resolves no names, and the tests use an address. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** A person at a Firefox tab. */
class Tab {
  #server;

  constructor(page, server) {
    this.page = page;
    this.#server = server;
  }

  get room() {
    return this.page.evaluate(() => location.pathname.split("/")[2]);
  }

  open(path) {
    return this.page.goto(this.#server.url.replace("localhost", "127.0.0.1") + path);
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  shows(selector, text) {
    return expect.poll(async () => (await this.texts(selector)).join(" ")).toContain(text);
  }

  /** Firefox draws only the tab in front, and a click waits for a frame. */
  async click(selector, offset) {
    await this.page.bringToFront();
    await this.page.locator(selector).click({ offset });
  }

  async press(label) {
    await this.click(`::-p-xpath(//*[self::a or self::button][normalize-space() = "${label}"])`);
    await expect.poll(() => this.texts("main[aria-busy]")).toEqual([]);
  }

  async start(mode, game) {
    await this.open(`/play/${mode}?game=${game}`);
    await this.click(".setup > button");
    await this.page.waitForSelector(".table:not(.loading)");
  }

  async play(...moves) {
    for (const move of moves) {
      await this.page.waitForSelector('.status[data-tone="turn"]');
      const before = (await this.texts(".moves li")).length;
      const { width } = await (await this.page.$(".stage > canvas")).boundingBox();
      const point = await pointOf(await this.#server.room(await this.room), move, width);
      await this.click(".stage > canvas", point);
      await this.page.waitForSelector(`.moves li:nth-child(${before + 1})`);
    }
  }
}

const test = base.extend({
  firefox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const options = { executablePath: findFirefox(), extraPrefsFirefox: OFFLINE, timeout: 120_000 };
      const firefox = await puppeteer.launch({ browser: "firefox", ...options });
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  newTab: async ({ firefox, server, viewport }, use) => {
    const [contexts, errors] = [[], []];
    await use(async () => {
      contexts.push(await firefox.createBrowserContext());
      const page = await contexts.at(-1).newPage();
      page.setDefaultTimeout(60_000);
      page.on("pageerror", (error) => errors.push(error.message));
      await page.setViewport(viewport);
      return new Tab(page, server);
    });
    for (const context of contexts) await context.close();
    expect(errors).toEqual([]);
  },
});

// One after another, so that they share one Firefox.
test.describe.configure({ mode: "default" });

test("against the computer, through a reload, a replay and Back", async ({ newTab }) => {
  const me = await newTab();
  await me.start("computer", "othello");
  await me.play("f5");
  await me.page.reload();
  await me.play((legal) => legal[0]);
  await me.press("Resign");
  await me.press("Yes, resign");
  await me.shows(".status", "You lose");
  await me.press("Replay");
  await me.shows(".commands", "Analyze");
  expect((await me.texts(".moves li b"))[0]).toBe("f5");
  await me.page.evaluate(() => history.back());
  await me.shows(".heading", "Series 0–1");
});

test("at one screen, with a take-back, on a board that is drawn", async ({ newTab }) => {
  const me = await newTab();
  await me.start("local", "connect-four");
  await me.play("7");
  await me.press("Take back");
  await expect.poll(() => me.texts(".moves li")).toEqual([]);
  await me.play("1", "2", "1", "2", "1", "2", "1");
  await me.shows(".status", "Player 1 wins");
  const colours = (canvas) =>
    new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
  expect(await me.page.$eval(".stage > canvas", colours)).toBeGreaterThan(20);
});

test("with a friend, who joins by the link, chats and passes", async ({ newTab }) => {
  const [host, guest] = [await newTab(), await newTab()];
  await host.start("friend", "go");
  await guest.open(`/room/${await host.room}`);
  await guest.press("Join the game");
  await host.play("E5");
  await guest.press("Chat");
  await guest.page.locator(".say input").fill("hello");
  await guest.page.keyboard.press("Enter");
  await host.shows(".lines", "hello");
  for (const tab of [guest, host]) {
    await tab.page.waitForSelector('.status[data-tone="turn"]');
    await tab.press("Pass");
    await tab.press("Yes, pass");
  }
  await host.shows(".status", "You win");
});

test("against one's own agent, and watching two built-ins", async ({ newTab, agent }) => {
  const me = await newTab();
  await me.start("agent", "tic-tac-toe");
  const mine = await agent({ room: await me.room });
  await me.play("b2");
  await mine.move([0, 0], { note: "a corner" });
  await me.shows(".moves", "a corner");

  await me.start("watch", "connect-four");
  await expect.poll(async () => (await me.texts(".moves li")).length).toBeGreaterThan(1);
});

test.describe("a loaded game", () => {
  /** Opens a game at one screen, and returns a function that finds a cell or a shape in the window. */
  async function begin(me, server, game) {
    await me.start("local", game);
    await me.page.waitForSelector('.status[data-tone="turn"]');
    const [position, box] = [
      await server.room(await me.room),
      await (await me.page.$(".stage > canvas")).boundingBox(),
    ];
    return (name) => pointAt(me, position, name).then(({ x, y }) => [box.x + x, box.y + y]);
  }

  test("has a piece dragged on its board", async ({ newTab, server }) => {
    await server.restart({ game: "breakthrough" });
    const me = await newTab();
    const place = await begin(me, server, "breakthrough");
    await me.page.mouse.move(...(await place("d2")));
    await me.page.mouse.down();
    await me.page.mouse.move(...(await place("e3")), { steps: 4 });
    await me.page.mouse.up();
    await me.shows(".moves li b", "d2-e3");
  });

  test("has a line clicked in its picture", async ({ newTab, server }) => {
    await server.restart({ game: gameFile("fences") });
    const me = await newTab();
    const place = await begin(me, server, "fences");
    await me.page.mouse.click(...(await place("fence")));
    await me.shows(".moves li b", "fence");
  });
});
