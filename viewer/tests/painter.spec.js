import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";

test("the painter in the manual is enough to play a game with", async ({ me }) => {
  const manual = readFileSync(new URL("../../docs/viewer.md", import.meta.url), "utf8");
  const [, body] = manual.match(/```js\n(.*?)```/s);
  await me.page.route("**/painters/othello.js", (route) => route.fulfill({ body, contentType: "text/javascript" }));
  await me.start("local", { game: "othello" });
  await me.play("f5");
  const crimson = [220, 20, 60];
  await expect.poll(() => me.colourAt("e5")).toEqual(crimson);
});
