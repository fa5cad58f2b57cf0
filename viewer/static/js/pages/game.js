import { gameOf } from "../game-of.js";
import { fetchAnalysis, fetchGame, recordUrl, withQuery } from "../net/api.js";
import { rewriteUrl, setTitle } from "../router.js";
import { run, serverAnalyses } from "../run/state.js";
import { playFromHere } from "../table/command-bar.js";
import { outcome, SECRET_EVENT, setAsideNote } from "../table/outcome.js";
import { Table } from "../table/table.js";
import { Timeline } from "../table/timeline.js";
import { seatInQuery } from "../table/view-switch.js";
import { h, loadStyles } from "../ui/dom.js";
import { gameTitle, whenPlayed } from "../ui/format.js";

/** Browsers limit how often the address may change, and a dragged slider would go over that. */
const ADDRESS_DELAY_MS = 300;

/** @param {Route} route */
export default async function gamePage(route) {
  if (!route.id) throw new Error("the address has no game id");
  return replayPage(await fetchGame(route.id), route);
}

/**
 * The replay of a stored game. `?move=12` opens it at that move, and `?view=2` shows what seat 2 saw.
 * @param {Replay} replay @param {Route} route @param {Command[]} [moreCommands]
 */
export async function replayPage(replay, { id, query, signal }, moreCommands = []) {
  const game = gameOf(replay);
  if (game.loaded) await loadStyles("loaded");
  signal.throwIfAborted();
  const final = replay.positions[replay.positions.length - 1];
  // Our count takes every stone as alive, and would contradict the record.
  if (replay.recorded_result && !game.loaded) final.ownership = null;
  const title = gameTitle(game, replay.options);
  const timeline = new Timeline(render);
  const table = new Table(timeline, signal);
  const downloads = game.formats.map((format) => ({ label: `As ${format}`, href: recordUrl(id, format) }));
  const hasEngine = replay.analysis_depths.length > 0;
  const canAnalyze = () =>
    replay.moves !== "" && ((hasEngine && serverAnalyses()) || (replay.analyzed && !run.stopped));
  const notify = (/** @type {string} */ text) => table.notify(text);
  const complain = (/** @type {Error} */ { message }) => notify(`No analysis: ${message}.`);
  /** @type {import("../analysis/analysis.js").Analysis | undefined} */
  let analysis;
  let addressTimer = 0;
  let seat = seatInQuery(query);

  async function loadAnalysis() {
    const [{ Analysis }] = await Promise.all([import("../analysis/analysis.js"), loadStyles("analysis")]);
    return (analysis ??= new Analysis(replay, game, timeline, signal, { render, notify }));
  }

  /** @param {number} chosen */
  function chooseSeat(chosen) {
    seat = chosen;
    render();
  }

  function render() {
    const status = outcome(game, replay, replay.players, final);
    const press = () => loadAnalysis().then((loaded) => signal.aborted || loaded.press(), complain);
    table.show({
      game,
      options: replay.options,
      title,
      caption: { text: whenPlayed(replay) },
      players: replay.players.map((name) => ({ name })),
      result: replay,
      status: replay.secret ? { ...status, detail: `${status.detail} ${SECRET_EVENT}` } : status,
      seat,
      chooseSeat,
      commands: [
        ...moreCommands,
        ...(canAnalyze() || analysis ? [{ label: analysis?.label ?? "Analyze", icon: "graph", run: press }] : []),
        ...playFromHere(game, replay.options, timeline, replay.reason === "finished", { better: analysis?.correction }),
        ...(run.stopped || replay.secret ? [] : [{ label: "Download", icon: "download", downloads }]),
      ],
      troubles: replay.set_aside && [setAsideNote(replay)],
      thinking: replay.info.some(Boolean),
      ...analysis?.view,
    });
    const address = withQuery(location.pathname, { move: timeline.atEnd ? null : timeline.ply, view: seat || null });
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => signal.aborted || rewriteUrl(address), ADDRESS_DELAY_MS);
  }

  setTitle(`${replay.players.join(" – ")} · ${title}`);
  timeline.load(replay);
  if (canAnalyze() && replay.analyzed) {
    await Promise.all([loadAnalysis(), fetchAnalysis(id)]).then(([loaded, review]) => loaded.take(review), complain);
  }
  const move = Number.parseInt(query.get("move") ?? "");
  timeline.seek(Number.isNaN(move) ? Infinity : move);
  run.changes.addEventListener("change", render, { signal });
  return h("div", { class: "table-page replay" }, table.element);
}
