import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { MARKUP } from "./support/events.js";
import { agentFiles, auditScreens, drop, expect, pick, printing, test } from "./support/league.js";

test.use({ expectedComplaints: /Failed to load resource|CORS policy/ });

const LONG_PATH = `data/${"ü".repeat(60)}/opening book.txt`;
const LITTER = [".git/HEAD", "lib/__pycache__/a.pyc", ".venv/a", "py/pyvenv.cfg", "py/a", "target/a", "arena.db-wal"];
/** Each file of the litter is larger than an upload may be. */
const TOO_MUCH = "x".repeat(70_000);

test("a team uploads, reads what to fix, and goes back to an earlier version", async ({ league, newVisitor }) => {
  await league.start(["ada", "bo"], { settings: ['upload_size = "64KiB"'] });
  const me = await newVisitor();
  const { page } = me;
  const [state, log] = [page.locator(".upload-state"), page.getByRole("group", { name: "Log" }).first()];
  await me.open(league.links.ada);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("ada");

  await test.step("a dropped folder is packed without its litter, and its setup is shown as it runs", async () => {
    const folder = league.folder({
      ...agentFiles(printing(`first ${MARKUP}`), league.gatedSetup("cat data/*/*.txt src/target/a")),
      ...Object.fromEntries(LITTER.map((path) => [path, TOO_MUCH])),
      "Cargo.toml": "",
      "src/target/a": " is whole\n",
      [LONG_PATH]: "the book",
    });
    await drop(page, folder);
    await expect(log).toContainText("the book is whole");
    await page.reload();
    await expect(state).toContainText("Running the setup");
    await log.focus();
    await log.evaluate(({ firstChild }) => getSelection().setBaseAndExtent(firstChild, 0, firstChild, 5));
    league.openGate();
    await expect(state).toContainText("Accepted as version 1");
    await expect(log).toBeFocused();
    expect(await page.evaluate(() => `${getSelection()}`)).toHaveLength(5);
  });

  await test.step("too much is not sent", async () => {
    await pick(page, "Choose a folder", league.folder({ ...agentFiles(), "model.bin": TOO_MUCH }));
    await expect(page.locator(".uploads .callout")).toContainText("the limit is 64 KiB. The largest files: model.bin");
  });

  await test.step("a broken zip is rejected", async () => {
    await pick(page, "Choose a zip or files", league.zip(agentFiles("no_such_function()")));
    await expect(state).toContainText("Rejected");
    await expect(state).toContainText("Version 1 stays active.");
    await expect(log).toContainText("no_such_function");
  });

  await test.step("loose files become the next version", async () => {
    const folder = league.folder(agentFiles(printing("second")));
    await pick(page, "Choose a zip or files", [join(folder, "arena.toml"), join(folder, "agent.py")]);
    await expect(state).toContainText("Accepted as version 2");
    await expect(page.locator(".rating-chart .point")).toHaveCount(2);
    await auditScreens(page, ".version-report .history a");
  });

  await me.press("Go back to this version");
  await expect(page.getByRole("row", { name: "Version 1" })).toContainText("Active");
  const [kit] = await Promise.all([page.waitForEvent("download"), me.press("Python")]);
  expect(kit.suggestedFilename()).toMatch(/\.zip$/);
  expect(await page.content()).not.toContain(league.secret("ada"));

  await expect(page.locator(".version-report h2")).toHaveText("Version 1");
  await page.locator(".version-report .history a").first().click();
  await expect(page.getByRole("group", { name: "Output of ada v1" })).toContainText(`first ${MARKUP}`);
  const replay = new URL(page.url()).pathname;
  await me.open(league.links.bo);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("bo");
  await me.open(replay);
  await expect(me.board).toBeVisible();
  await expect(page.locator(".own-output")).toHaveCount(0);
});

test("a link signs in, leaves the address, and outlasts a restart", async ({ league, server, newVisitor }) => {
  await league.start(["ada"]);
  const me = await newVisitor();
  const { page } = me;
  const heading = (name) => page.getByRole("heading", { name, exact: true });
  await me.open("/team");
  await expect(heading("Open your team’s link")).toBeVisible();
  // The page is open, so these change only the hash.
  await me.open("/team#wrong");
  await expect(heading("This link does not work")).toBeVisible();
  await me.open(league.links.ada);
  await expect(heading("ada")).toBeVisible();
  const { entries } = await (await page.context().newCDPSession(page)).send("Page.getNavigationHistory");
  expect(entries.filter(({ url }) => url.includes("#"))).toEqual([]);
  expect(await page.context().cookies()).toEqual([]);

  await server.stop("SIGKILL");
  await expect(page.locator(".connection")).toContainText("The server does not answer");
  await drop(page, league.folder(agentFiles()));
  await expect(page.locator(".uploads .callout")).toContainText("Nothing was uploaded.");
  await league.resume();
  await expect(page.locator(".connection")).toBeEmpty();
  await expect(heading("ada")).toBeVisible();

  const tab = await me.newTab("/team");
  await tab.press("Sign out");
  await expect(heading("Open your team’s link")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(league.secret("ada"));
});

test("a page on another port cannot post for a signed-in team", async ({ league, server, page }) => {
  await league.start(["ada"]);
  await page.goto(server.url + league.links.ada);
  await expect(page.locator(".drop-zone")).toBeVisible();
  const neighbour = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  try {
    await once(neighbour, "listening");
    await page.goto(`http://localhost:${neighbour.address().port}`);
    const stored = await page.evaluate(async (url) => {
      const post = (more) => fetch(url, { method: "POST", body: "files", credentials: "include", ...more });
      await Promise.allSettled([post({ mode: "no-cors" }), post({})]);
      return JSON.stringify(localStorage) + document.cookie;
    }, `${server.url}/api/league/uploads`);
    expect(stored).toBe("{}");
    expect((await league.request("ada", "team")).uploads).toEqual([]);
  } finally {
    neighbour.close();
    neighbour.closeAllConnections();
  }
});
