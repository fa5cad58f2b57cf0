import { MARKUP } from "./support/events.js";
import { agentFiles, auditScreens, expect, test } from "./support/league.js";

test.use({ expectedComplaints: /Failed to load resource/ });

const section = (page, title) =>
  page.locator("section", { has: page.getByRole("heading", { name: new RegExp(`^${title}( \\(\\d+\\))?$`) }) });

test("the staff sees the queue, the failures and each team's page", async ({ league, newVisitor }) => {
  await league.start(["ada", MARKUP, "cy"]);
  const me = await newVisitor();
  const { page } = me;
  await league.upload("ada", agentFiles("pass", league.gatedSetup("true")));
  await league.upload(MARKUP, agentFiles("no_such_function()"));
  await me.open(league.links.staff);
  await expect(section(page, "Queue")).toContainText("ada: running the setup");
  league.openGate();
  await expect(section(page, "Failures")).toContainText(`${MARKUP}: its last upload was rejected`);
  await expect(section(page, "Not submitted").getByRole("link")).toHaveText([MARKUP, "cy"]);
  await auditScreens(page, ".list-table");

  await expect(page.getByRole("heading", { name: "Not submitted (2)" })).toBeVisible();
  await section(page, "Failures").getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(page.getByRole("group", { name: "Log" })).toContainText("no_such_function");
  await expect(page.locator(".drop-zone")).toHaveCount(0);
});

test("the staff pauses, extends, disables and replaces links", async ({ league, newVisitor }) => {
  await league.start(["ada"], { settings: ["deadline = 2020-03-01T23:59:00Z"] });
  const me = await newVisitor({ timezoneId: "Asia/Tokyo" });
  const { page } = me;
  const newLink = page.locator("dialog code");
  const team = await newVisitor();
  await team.open(league.links.ada);
  const zone = team.page.locator(".drop-zone");
  await expect(zone).toContainText("You cannot upload now");
  await me.open(league.links.staff);

  await me.press("Extend: ada");
  await page.getByLabel("In your time zone").fill("2099-03-02T09:00");
  await me.press("Save");
  await expect(page.getByRole("row", { name: "ada" })).toContainText("Its own deadline");
  expect(Date.parse((await league.request("ada", "team")).deadline)).toBe(Date.parse("2099-03-02T00:00:00Z"));
  await team.page.reload();
  await expect(zone).toContainText("Drop your agent here");

  await me.press("Pause the games");
  await expect(page.getByRole("button", { name: "Continue the games" })).toBeFocused();
  await me.press("Disable: ada");
  await expect(team.page.locator(".callout")).toContainText(["disabled this team", "paused the games"]);
  await me.press("Enable: ada");
  await me.press("Continue the games");
  await expect(page.locator(".callout")).toHaveCount(0);

  await me.press("Replace link: ada");
  await me.press("Replace the link");
  const link = await newLink.textContent();
  await me.press("Close");
  await expect(team.page.getByRole("heading", { name: "This link does not work" })).toBeVisible();
  await team.page.goto(link);
  await expect(zone).toContainText("Drop your agent here");

  await me.press("Replace the staff’s link");
  await me.press("Replace the link");
  await expect(newLink).toContainText("/staff#");
  expect(await league.request("staff", "staff")).toHaveProperty("error");
  // A team's link in the same browser leaves the staff signed in.
  await page.goto(link);
  await expect(page.locator(".drop-zone")).toBeVisible();
  await me.press("Staff");
  await expect(section(page, "Teams")).toBeVisible();
});
