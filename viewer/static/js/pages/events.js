import { thumbnail } from "../board/pictures.js";
import { gameOf } from "../game-of.js";
import { fetchEvent, fetchEvents } from "../net/api.js";
import { setTitle } from "../router.js";
import { gamesSoFar, headline } from "../standings/figures.js";
import { stageOf } from "../standings/stage.js";
import { emptyState } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { capitalised, gameWithOptions, whenPlayed } from "../ui/format.js";
import { eventPath, listHead, pager } from "./lists.js";

const PAGE_SIZE = 24;

/** The matches, tournaments and ratings, newest first. @param {Route} route */
export default async function eventsPage({ query, signal }) {
  setTitle("Events");
  const page = await fetchEvents({ before: query.get("before"), limit: PAGE_SIZE });
  const cards = page.events.map((event) => new EventCard(event, signal));
  const list = cards.length
    ? h("ul", { class: "events" }, ...cards.map((card) => h("li", {}, card.element)))
    : emptyState("No events yet", "Every run of “arena match”, “arena tournament” or “arena rate” appears here.");
  showResults(cards, signal);
  return h("div", { class: "page" }, listHead("Events"), list, pager(query, page));
}

/**
 * One by one, and after the list, since a result takes all of an event's games.
 * @param {EventCard[]} cards @param {AbortSignal} signal
 */
async function showResults(cards, signal) {
  for (const card of cards) if (!signal.aborted) await card.showResult();
}

class EventCard {
  #id;
  #stage = h("small", { class: "stage-line" }, "…");
  #result = h("p");

  /** @param {EventHeading} event @param {AbortSignal} signal */
  constructor(event, signal) {
    const game = gameOf(event);
    this.#id = event.id;
    this.element = h(
      "a",
      { class: "card", href: eventPath(event.id) },
      thumbnail(game, signal),
      h(
        "div",
        {},
        h("bdi", {}, event.title),
        h("small", {}, `${capitalised(event.kind)} · ${gameWithOptions(game, event.options)}`),
        h("small", {}, [whenPlayed(event), event.id].filter(Boolean).join(" · ")),
        this.#stage,
        this.#result,
      ),
    );
  }

  async showResult() {
    try {
      const event = await fetchEvent(this.#id);
      fill(this.#stage, h("b", { "data-stage": stageOf(event) }, stageOf(event)), ` · ${gamesSoFar(event)}`);
      fill(this.#result, headline(event));
    } catch (error) {
      fill(this.#stage, `No result: ${/** @type {Error} */ (error).message}.`);
    }
  }
}
