import { agentFiles, auditScreens, expect, printing, test } from "./support/league.js";

test.use({ expectedComplaints: /Failed to load resource|WebSocket connection/ });

test("the public follows a league whose teams have pseudonyms", async ({ league, server, newVisitor }) => {
  const settings = ["pseudonyms = true", "deadline = 2099-03-01T23:59:00Z"];
  await league.start(["real-ada", "real-bo"], { settings, flags: ["--pace=1m"] });
  const me = await newVisitor({ timezoneId: "Asia/Tokyo", locale: "en-GB" });
  const { page } = me;
  const rows = page.locator(".standings tbody tr");
  const keepsSecrets = async () => expect(await page.content()).not.toMatch(/real-ada|real-bo|my plan/);
  await me.open("/");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Spring league");
  await expect(page.locator(".league-state")).toContainText(/2 Mar 2099, 0?8:59 GMT\+9/);
  await expect(page.getByRole("heading", { name: "No team has an agent yet" })).toBeVisible();

  await league.upload("real-ada", agentFiles(printing("my plan")));
  await league.upload("real-bo", agentFiles());
  const { public_name: ada } = await league.request("real-ada", "team");
  await expect(rows).toHaveCount(3);
  await expect(rows.filter({ hasText: "staff-random" })).toHaveClass(/anchor/);
  await expect(page.locator(".league-state")).toContainText("Live");
  await auditScreens(page, ".live-boards .room-card");
  await keepsSecrets();
  await page.locator(".room-card").first().click();
  await expect(me.player(1)).toBeVisible();
  await keepsSecrets();

  await test.step("a page that is opened while the server is down appears when it is back", async () => {
    await server.stop();
    await me.press("History");
    await expect(page.getByRole("heading", { name: "Reconnecting…" })).toBeVisible();
    await league.resume();
    await expect(page.getByRole("heading", { name: "Game history" })).toBeVisible();
  });

  await me.press("Standings");
  await expect(page.locator(".league-state")).toContainText("Resting");
  await expect(rows.filter({ hasText: ada })).toContainText(/v1.*\d+ to [+−]?\d+/);
  await auditScreens(page, ".last-boards .room-card");
  await keepsSecrets();

  await test.step("the state and the deadline are below the title on every phone", async () => {
    const before = page.viewportSize();
    for (const width of [390, 430]) {
      await page.setViewportSize({ width, height: 800 });
      expect((await page.locator(".league-state").boundingBox()).width).toBeGreaterThan(300);
    }
    await page.setViewportSize(before);
  });

  await rows.getByRole("link", { name: ada }).click();
  await expect(page.getByRole("combobox", { name: "Player" })).toHaveValue(ada);
  await page.getByRole("combobox", { name: "Version" }).selectOption("1");
  await expect(page).toHaveURL(/version=1/);
  await expect(page.locator("main[aria-busy]")).toHaveCount(0);
  await expect(page.locator(".history li").filter({ hasNotText: ada })).toHaveCount(0);
  await page.locator(".history a").first().click();
  await expect(me.moves.first()).toBeVisible();
  await expect(page.locator(".commands")).not.toContainText(/Analyze|Play from here|Output/);
  await keepsSecrets();

  await me.open(league.links["real-ada"]);
  await expect(page.locator(".page-head")).toContainText(`In the standings: ${ada}`);
  await me.press("Standings");
  await expect(page.locator(".standings .own bdi")).toHaveText(ada);
});

test("the staff's scores against each other are not ranked among the teams'", async ({ league, newVisitor }) => {
  await league.start(["ada"]);
  const me = await newVisitor();
  const scored = (name, mean) => ({ name, mean, mean_low: mean - 1, mean_high: mean + 1, games: 9, forfeits: 0 });
  await me.page.route("**/api/league", async (route) => {
    const real = await (await route.fetch()).json();
    const standings = [{ ...scored("ada", 1), rank: 1, version: 1 }];
    const staff = [scored("weak", -2), scored("strong", 2)];
    await route.fulfill({ json: { ...real, ranked_by: "score", standings, staff } });
  });
  await me.open("/");
  await expect(me.page.locator(".standings tbody bdi")).toHaveText(["ada", "strong", "weak"]);
  await expect(me.page.locator(".ranking")).toContainText("Only games against the staff count.");
  await me.page.unrouteAll({ behavior: "ignoreErrors" });
});
