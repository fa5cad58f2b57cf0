// On the server of a match, a tournament or a rating: gets the final result to this tab, whatever page it shows.

import { arena } from "../arena.js";
import { loadKnockout } from "../knockout/load.js";
import { fetchEvent, fetchServer, poll } from "../net/api.js";
import { navigate, rewriteUrl } from "../router.js";
import { headline } from "../standings/figures.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { run } from "./state.js";

const RETRY_MS = 1000;

const ENDINGS = { finished: "has ended", interrupted: "was interrupted", failed: "has failed" };

const banner = h("div", { class: "run-news", role: "status" });

/** @param {Record<string, import("../router.js").Page>} routes */
export function followRun(routes) {
  // Now, since nothing can be loaded once the server has stopped.
  const eventPage = routes.event();
  fetchEvent(arena.event ?? "")
    .then(({ bracket }) => bracket && loadKnockout())
    .catch(() => {});
  document.querySelector("main")?.before(banner);

  function connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/run`);
    socket.onmessage = ({ data }) => change(JSON.parse(data));
    socket.onclose = () => (run.ending ? stop() : setTimeout(reconnect, RETRY_MS));
  }

  async function reconnect() {
    const server = await fetchServer().catch(() => null);
    if (server && server.event !== arena.event) location.reload();
    else connect();
  }

  function stop() {
    change({ stopped: true });
    for (const name of Object.keys(routes)) routes[name] = resultPage;
    // A replay needs nothing more from the server, and somebody may be in the middle of it.
    if (!document.querySelector(".replay, .own-event")) {
      rewriteUrl("/");
      navigate("/");
    }
    document.querySelector("header nav")?.replaceChildren();
    poll(fetchServer, new AbortController().signal, (server) => server && location.reload());
  }

  /** @type {import("../router.js").Page} */
  async function resultPage() {
    const page = await eventPage;
    rewriteUrl("/");
    return { default: (route) => page.default({ ...route, id: "" }) };
  }

  eventPage.then(connect);
}

/** @param {Partial<typeof run>} news */
function change(news) {
  const { ending, event, stopped } = Object.assign(run, news);
  const sentences = [
    ending && `The ${event?.kind ?? "run"} ${ENDINGS[ending]}${stopped ? ", and the server has stopped" : ""}.`,
    event && headline(event),
  ];
  const dismiss = () => fill(banner);
  const link = event && h("a", { href: "/", onclick: dismiss }, "See the result");
  const close = h("button", { class: "icon-button", "aria-label": "Dismiss", onclick: dismiss }, icon("close"));
  // Whoever is on the event's page has seen the result, and needs the room for its games.
  const isNews = !document.querySelector(".own-event");
  fill(
    banner,
    isNews && h("div", { class: "reminder" }, h("p", {}, sentences.filter(Boolean).join(" "), " ", link), close),
  );
  run.changes.dispatchEvent(new Event("change"));
}
