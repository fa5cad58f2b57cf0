import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function find(title, variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  if (!found) throw new Error(`${title} is not on PATH: install it, or name it in ${variable}.`);
  return found;
}

export const findChromium = () => find("Chromium", "CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const findFirefox = () => find("Firefox", "FIREFOX", ["firefox-esr", "firefox"]);
