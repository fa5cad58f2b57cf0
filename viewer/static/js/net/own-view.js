/** What one person has seen and played in a game whose moves are secret. Only their own socket tells it. */
export class OwnView {
  /** @type {string | null} */
  #gameId = null;
  /** @type {Position[]} By ply, with gaps where this page was not connected. */
  #positions = [];
  /** @type {string[]} By ply, and only this person's. */
  #moves = [];
  /** @type {Position[]} A `state` does not name its game, so it waits here for the update of its turn. */
  #unplaced = [];

  /** Call at each `setup`, after which the states may be of another game. */
  interrupt() {
    this.#unplaced = [];
  }

  /** @param {Position} state */
  receive(state) {
    this.#unplaced.push({ ...state, valid_actions: state.arena?.actions ?? state.valid_actions });
  }

  /** @param {Position} state @param {string} move The answer to it. */
  noteMove(state, move) {
    this.#moves[pliesOf(state)] = move;
  }

  /** What is known of the game that an update shows. @param {Update} update @returns {Sight} */
  sightOf(update) {
    if (update.game_id !== this.#gameId) [this.#gameId, this.#positions, this.#moves] = [update.game_id, [], []];
    const last = this.#unplaced.findLastIndex((state) => state.turn_id === update.turn_id);
    for (const state of this.#unplaced.splice(0, last + 1)) this.#positions[pliesOf(state)] = state;
    const positions = this.#positions;
    return {
      // The newest state may come a moment after its update, and the spectators' view must not flash up meanwhile.
      positionAt: (ply) => positions[ply] ?? (ply === pliesOf(update) ? positions.at(-1) : undefined),
      moves: this.#moves,
    };
  }
}

const pliesOf = (/** @type {Position} */ { arena }) => arena?.plies ?? 0;
