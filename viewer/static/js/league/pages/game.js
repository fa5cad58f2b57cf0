import { replayPage } from "../../pages/game.js";
import { h } from "../../ui/dom.js";
import { isolated } from "../../ui/format.js";
import { fetchOwnGame } from "../api.js";
import { card, printout } from "../blocks.js";

/** A replay. Under it, a team sees what its own agent printed, and the staff what both did. @param {Route} route */
export default async function gamePage(route) {
  if (!route.id) throw new Error("the address has no game id");
  const replay = await fetchOwnGame(route.id);
  const { versions, output, forfeit } = replay;
  const players = replay.players.map((name, seat) => (versions?.[seat] ? `${name} v${versions[seat]}` : name));
  const parts = [
    forfeit && card("Why the agent forfeited", printout("Forfeit", forfeit)),
    ...players.map((name, seat) => {
      const text = output?.[seat];
      return text && card(`What ${isolated(name)} printed`, printout(`Output of ${name}`, text));
    }),
  ].filter(Boolean);
  if (!parts.length) return replayPage({ ...replay, players }, route);
  const own = h("div", { class: "page own-output", tabindex: -1 }, ...parts);
  const showOutput = () => {
    own.scrollIntoView();
    own.focus({ preventScroll: true });
  };
  const table = await replayPage({ ...replay, players }, route, [{ label: "Output", icon: "code", run: showOutput }]);
  return h("div", {}, table, own);
}
