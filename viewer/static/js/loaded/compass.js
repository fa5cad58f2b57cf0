/** @type {Record<string, string[]>} The names that each key plays. */
const DIRECTIONS = {
  ArrowUp: ["N", "up", "Up", "UP"],
  ArrowDown: ["S", "down", "Down", "DOWN"],
  ArrowRight: ["E", "right", "Right", "RIGHT"],
  ArrowLeft: ["W", "left", "Left", "LEFT"],
};

/**
 * Lets the arrow keys play moves such as N and Up. From the first turn that offers them until the game ends, the keys
 * do not step through the game, since one step too many would play a move.
 */
export class Compass {
  #steers = false;
  /** @type {Offer["pick"]} */
  #pick;
  /** @type {string[]} */
  #actions = [];
  #places;

  /** @param {TablePlaces} places @param {AbortSignal} signal */
  constructor(places, signal) {
    this.#places = places;
    document.addEventListener("keydown", (event) => this.#press(event), { signal, capture: true });
  }

  /** @param {Offer} offer @param {string[]} actions */
  offer({ seated, pick }, actions) {
    [this.#pick, this.#actions] = [pick, actions];
    const steered = this.#steers;
    this.#steers = seated && (steered || (pick !== undefined && areDirections(actions)));
    if (this.#steers && !steered && matchMedia("(hover: hover)").matches) {
      this.#places.notify("You can move with the arrow keys");
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const names = DIRECTIONS[event.key];
    // These use the arrow keys themselves, as the board does for its cursor.
    const isTaken = /** @type {Element} */ (event.target).matches("input:not([type=checkbox]), select, canvas");
    if (!this.#steers || !names || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.repeat || !this.#pick) return;
    const name = names.find((name) => this.#actions.includes(name));
    if (name) this.#pick({ action: name, name });
    else this.#places.notify("You cannot go that way");
  }
}

/** Among other letters, S may well mean "stand". @param {string[]} actions */
function areDirections(actions) {
  const isDirection = (/** @type {string} */ action) => Object.values(DIRECTIONS).flat().includes(action);
  return actions.some(isDirection) && actions.every((action) => action.length > 1 || isDirection(action));
}
