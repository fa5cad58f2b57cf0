// The route of docs/api.md that makes an analysis.

import { fetchPatiently, withQuery } from "./api.js";

/**
 * Has the server analyse a game. It stops where the signal is aborted.
 * @param {string} id @param {number | undefined} effort @param {AbortSignal} signal
 * @param {(progress: AnalysisProgress) => void} onprogress
 * @returns {Promise<Review>}
 */
export async function requestAnalysis(id, effort, signal, onprogress) {
  const lost = () => Promise.reject(new Error("the server cannot be reached"));
  // An EventSource cannot POST, and would start the work again whenever it was cut off.
  const url = withQuery(`/api/games/${encodeURIComponent(id)}/analysis`, { effort });
  const wait = () => onprogress({ waiting: true, done: 0, total: 1 });
  const response = await fetchPatiently(url, { method: "POST", signal }, wait);
  if (!response.ok || !response.body) {
    const body = await response.json().catch(() => null);
    throw new Error(body?.error ?? `the server answered ${response.status}`);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) return lost();
    const events = (rest + value).split("\n\n");
    rest = events.pop() ?? "";
    for (const news of events.map((event) => JSON.parse(event.slice("data:".length)))) {
      if (news.error) throw new Error(news.error);
      if (news.analysis) return news.analysis;
      onprogress(news);
    }
  }
}
