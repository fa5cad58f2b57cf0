// The routes of docs/league-api.md.

import { withQuery } from "../net/api.js";
import { secrets } from "./secrets.js";

/** No answer in this time means that the connection has gone silent. */
const TIMEOUT_MS = 20_000;

/** A request that has failed. Its `status` is 0 if no answer came. */
export class RequestError extends Error {
  /** @param {number} status @param {{error?: string} | null} [body] */
  constructor(status, body) {
    super(body?.error ?? (status ? `the server answered ${status}` : "the server cannot be reached"));
    this.status = status;
    /** Whether the league itself has said no. A proxy's error page, or a busy server, is worth another try. */
    this.isFinal = Boolean(body?.error) && [400, 401, 403, 404].includes(status);
  }
}

/** @param {string} url @param {string} [secret] @param {object} [json] Makes it a POST. @returns {Promise<any>} */
async function request(url, secret, json) {
  const response = await fetch(url, {
    method: json ? "POST" : "GET",
    headers: {
      ...(secret && { Authorization: `Bearer ${secret}` }),
      ...(json && { "Content-Type": "application/json" }),
    },
    body: json && JSON.stringify(json),
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => Promise.reject(new RequestError(0)));
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new RequestError(response.status, body);
  return body;
}

/** @returns {Promise<League>} */
export const fetchLeague = () => request("/api/league");

/** A replay, with as much as this browser's links may see. @param {string} id @returns {Promise<Replay>} */
export async function fetchOwnGame(id) {
  const url = `/api/games/${encodeURIComponent(id)}`;
  for (const secret of [secrets.staff.get(), secrets.team.get()].filter(Boolean)) {
    try {
      return await request(url, secret);
    } catch (error) {
      // A link that was replaced must not hide a public game.
      if (/** @type {RequestError} */ (error).status !== 401) throw error;
    }
  }
  return request(url);
}

/** The routes that need a link. It keeps its secret, so a page never acts for a team that another tab has signed in. */
export class Account {
  /** @param {Role} role @param {string | null} [team] The team whose page the staff reads. */
  constructor(role, team = null) {
    this.role = role;
    this.team = team;
    this.secret = secrets[role].get();
  }

  /** @param {string} path */
  get(path) {
    return request(withQuery(`/api/league/${path}`, { team: this.team }), this.secret);
  }

  /** @param {string} path */
  post(path, json = {}) {
    return request(`/api/league/${path}`, this.secret, json);
  }

  /** @param {Blob} archive @param {(bytes: number) => void} onprogress @returns {Promise<Upload>} */
  upload(archive, onprogress) {
    // `fetch` does not tell how much it has sent.
    const sending = new XMLHttpRequest();
    sending.open("POST", "/api/league/uploads");
    sending.setRequestHeader("Authorization", `Bearer ${this.secret}`);
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.responseType = "json";
    sending.upload.onprogress = ({ loaded }) => onprogress(loaded);
    return new Promise((resolve, reject) => {
      sending.onloadend = () => {
        const { status, response } = sending;
        if (status === 202 && response) resolve(response);
        else reject(new RequestError(status, response));
      };
      sending.send(archive);
    });
  }
}
