/** An action that is partly chosen: the spots so far, and how it can go on. It never changes. */
export class Choice {
  /** @type {{action: string, route: string[]}[]} */
  #candidates;

  /**
   * @param {{action: string, route: string[]}[]} candidates Each valid action that begins with the chosen spots.
   * @param {string[]} [chosen]
   */
  constructor(candidates, chosen = []) {
    this.#candidates = candidates;
    this.chosen = chosen;
    /** The spots that can be chosen next. */
    this.next = [...new Set(candidates.flatMap(({ route }) => route[chosen.length] ?? []))];
    /** The actions that need no more spots. */
    this.complete = candidates.filter(({ route }) => route.length === chosen.length).map(({ action }) => action);
  }

  /** With nothing chosen yet. @param {string[]} actions @param {Surface | null} surface */
  static among(actions, surface) {
    return new Choice(
      actions.map((action) => ({ action, route: surface?.route(action).map(({ name }) => name) ?? [] })),
    );
  }

  /** The action, if the spots leave only one. */
  get settled() {
    return this.#candidates.length === 1 ? this.complete[0] : undefined;
  }

  /** Null if no action goes on with that spot. @param {string} spot */
  after(spot) {
    const candidates = this.#candidates.filter(({ route }) => route[this.chosen.length] === spot);
    return candidates.length ? new Choice(candidates, [...this.chosen, spot]) : null;
  }
}
