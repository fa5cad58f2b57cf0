import { expect } from "@playwright/test";
import { allMoves, isLegal } from "../../static/js/board/moves.js";
import plain from "../../static/js/board/plain-painter.js";

/** Where a move is on a canvas of this width that shows `update`. */
export async function pointOf(update, which, width, within = [0.5, 0.5]) {
  const painter = { ...plain, ...(await import(`../../static/painters/${update.game}.js`)).default };
  const moves = allMoves(painter, update);
  const legal = moves.filter((move) => isLegal(update, move));
  const { cell } = typeof which === "string" ? moves.find(({ name }) => name === which) : which(legal);
  const { left, top, side } = painter.view(update);
  return { x: ((cell[0] + within[0] - left) * width) / side, y: ((cell[1] + within[1] - top) * width) / side };
}

/** A person at a browser, who plays by clicking on the canvas. */
export class Visitor {
  #server;
  #url;

  constructor(page, server, url) {
    this.page = page;
    this.#server = server;
    this.#url = url;
    this.board = page.locator(".stage > canvas");
    this.status = page.locator(".status");
    this.notice = page.locator(".notice");
    this.moves = page.locator(".moves li b");
    this.currentMove = page.locator(".moves li[aria-current] b");
    this.reminders = page.locator(".reminder");
    this.chat = page.getByRole("log", { name: "Chat" });
    this.spoken = page.locator("#announcements");
  }

  get url() {
    return this.#url ?? this.#server.url;
  }

  /** The same person, in another tab of the same browser. */
  async newTab(path) {
    const tab = new Visitor(await this.page.context().newPage(), this.#server, this.#url);
    await tab.open(path);
    return tab;
  }

  /** The code of the room on show. */
  get room() {
    return new URL(this.page.url()).pathname.split("/")[2];
  }

  /** That room's latest update. */
  position() {
    return this.#server.room(this.room);
  }

  player(seat) {
    return this.page.locator(`.seat-${seat}`);
  }

  open(path) {
    return this.page.goto(this.url + path);
  }

  /** Clicks a button or link. If that leads to another page, it waits for it, so that no check reads the last one. */
  async press(name) {
    const named = (role) => this.page.getByRole(role, { name, exact: true });
    await named("button").or(named("link")).click();
    await expect(this.page.locator("main[aria-busy]")).toHaveCount(0);
  }

  /** Fills in the form of a way to play, and submits it. `choices` are radio buttons, by label. */
  async start(mode, query, { choices = [], name } = {}) {
    await this.open(`/play/${mode}?${new URLSearchParams(query)}`);
    for (const choice of choices) await this.page.getByRole("radio", { name: choice, exact: true }).check();
    if (name) await this.page.getByLabel("Your name").fill(name);
    await this.page.locator(".setup > button").click();
    await expect(this.board).toBeVisible();
  }

  /** Takes the free seat of a person's room. */
  async join(room, name) {
    await this.open(`/room/${room}`);
    await this.page.getByLabel("Your name").fill(name);
    await this.press("Join the game");
    await expect(this.page.locator(".player .badge")).toBeVisible();
  }

  async resign() {
    await this.press("Resign");
    await this.press("Yes, resign");
  }

  async say(text) {
    await this.page.getByRole("button", { name: /^Chat/ }).click();
    await this.page.getByLabel("Message").fill(text);
    await this.press("Send");
  }

  /**
   * Where on the canvas a move is, `within` its cell from 0 to 1 each way.
   * `which` is its name, or a function that picks from the legal moves.
   */
  async locate(which, within) {
    return pointOf(await this.position(), which, (await this.board.boundingBox()).width, within);
  }

  async click(which) {
    await this.board.click({ position: await this.locate(which) });
  }

  /** Waits for a turn, plays a move, and waits until it shows. */
  async play(...moves) {
    for (const move of moves) {
      await this.awaitTurn();
      const before = await this.moves.count();
      await this.click(move);
      await this.moves.nth(before).waitFor({ state: "attached" });
    }
  }

  awaitTurn() {
    return expect(this.status).toHaveAttribute("data-tone", "turn");
  }

  /** Takes turn after turn until the game is over. */
  async playOut(turn = () => this.play((legal) => legal[0])) {
    for (;;) {
      await expect(this.status).toHaveAttribute("data-tone", /turn|win|loss|over/);
      if ((await this.status.getAttribute("data-tone")) !== "turn") return;
      await turn();
    }
  }

  /** The colour that the canvas has at a move, as `[red, green, blue]`. */
  async colourAt(move, within) {
    return this.colourOf(await this.locate(move, within));
  }

  colourOf(point) {
    return this.board.evaluate((canvas, { x, y }) => {
      const scale = canvas.width / canvas.clientWidth;
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      probe.drawImage(canvas, -Math.round(x * scale), -Math.round(y * scale));
      return [...probe.getImageData(0, 0, 1, 1).data].slice(0, 3);
    }, point);
  }
}
