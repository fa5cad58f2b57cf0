import { ARROWS, DOUBLE_TAP_MS, FINGER, labelBoard } from "../board/input.js";
import { announce } from "../ui/announce.js";
import { ActionButtons } from "./action-buttons.js";
import { Choice } from "./choice.js";
import { Compass } from "./compass.js";
import { watchGestures } from "./gestures.js";
import { Grid } from "./grid.js";
import { actionsOf, surfaceOf } from "./surface.js";
import { ViewText } from "./view-text.js";

const NOTHING = new Choice([]);

/** Lets a person choose the actions of a loaded game, one cell after another, by mouse, touch or keyboard. */
export class LoadedInput {
  #board;
  #places;
  #buttons;
  #text;
  #compass;
  /** @type {Offer} */
  #offer = { label: "", sides: [], seated: false };
  /** @type {Surface | null} */
  #surface = null;
  #start = NOTHING;
  #choice = NOTHING;
  /** @type {{name: string, by: "mouse" | "touch" | "keyboard"} | null} */
  #aim = null;
  /** @type {{x: number, y: number} | undefined} */
  #drag;
  /** @type {string[]} The cells that a piece was moved through by hand. It stays there until the server answers. */
  #sent = [];
  #stepsShown = 0;
  #playedAt = -Infinity;

  /** @param {import("../board/board.js").Board} board @param {AbortSignal} signal @param {TablePlaces} places */
  constructor(board, signal, places) {
    this.#board = board;
    this.#places = places;
    this.#buttons = new ActionButtons(
      (action) => this.#play(action, this.#choice.chosen),
      () => this.#cancel(),
    );
    this.#text = new ViewText(places, this.#buttons.element, signal);
    this.#compass = new Compass(places, signal);
    const { canvas } = board;
    watchGestures(canvas, this.#gestures, signal);
    canvas.addEventListener("focus", () => this.#nudge([0, 0]), { signal });
    canvas.addEventListener("blur", () => this.#aimAt(undefined, "keyboard"), { signal });
    canvas.addEventListener("keydown", (event) => this.#press(event), { signal });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel(), { signal });
    const isOutside = (/** @type {Event} */ event) =>
      !event.composedPath().some((part) => part === canvas || part === this.#buttons.element);
    document.addEventListener("click", (event) => isOutside(event) && this.#cancel(), { signal });
  }

  /** Call after each change to the board. @param {Offer} offer */
  offer(offer) {
    const { position } = /** @type {import("../board/board.js").Picture} */ (this.#board.picture);
    const surface = (this.#surface = surfaceOf(position));
    // The label names the move on show. Other updates, such as a chat line, leave a half-chosen action alone.
    const moved = offer.label !== this.#offer.label;
    if (moved) this.#stepsShown = Math.max(0, this.#sent.length - 1);
    if (moved || offer.pick || !offer.seated) this.#sent = [];
    if (moved || !offer.pick || !this.#offer.pick) {
      this.#choice = this.#start = offer.pick ? Choice.among(actionsOf(position), surface) : NOTHING;
      this.#drag = undefined;
    }
    // At one screen, the cursor would show the next person where the last one played.
    if (!offer.seated) this.#aim = null;
    this.#offer = offer;
    this.#compass.offer(offer, actionsOf(position));
    labelBoard(this.#board.canvas, offer.label, offer.seated && surface !== null);
    this.#text.show(position, surface ? (surface instanceof Grid ? "board" : "picture") : "text", offer.secret);
    this.#reflect();
  }

  /** @returns {import("./gestures.js").GestureListener} */
  get #gestures() {
    return {
      hover: (event) => (event || this.#aim?.by === "mouse") && this.#aimAt(event && this.#spotAt(event), "mouse"),
      click: (event, touched) => this.#click(event, touched),
      canDrag: (event) => this.#grabbed(event) !== null,
      grab: (start) => {
        this.#choice = this.#grabbed(start) ?? this.#choice;
        this.#drag = this.#board.locate(start)?.point;
      },
      drag: (event) => {
        // Escape, or a move that is taken back, ends the drag while the button is still down.
        this.#drag &&= this.#board.locate(event)?.point;
        this.#aimAt(this.#spotAt(event), "mouse");
      },
      drop: (event) => this.#drop(event),
    };
  }

  /** @param {MouseEvent} event */
  #spotAt(event) {
    const place = this.#board.locate(event);
    return place && this.#surface?.spotAt(place.point);
  }

  /** The choice that a drag from there would continue. @param {PointerEvent} event */
  #grabbed(event) {
    const name = this.#spotAt(event)?.name ?? "";
    const choice =
      name === this.#choice.chosen.at(-1) ? this.#choice : (this.#choice.after(name) ?? this.#start.after(name));
    return choice?.next.length ? choice : null;
  }

  /** @param {PointerEvent | null} event */
  #drop(event) {
    const name = (event && this.#spotAt(event)?.name) ?? "";
    if (!this.#drag) return;
    this.#drag = undefined;
    if (event?.pointerType !== "mouse") this.#aim = null;
    // A piece that is dropped where it was taken stays chosen, as after a click.
    if (name === this.#choice.chosen.at(-1)) return this.#reflect();
    const after = this.#choice.after(name);
    if (after) this.#advance(after, this.#choice.chosen.length === 1 ? after.chosen : this.#choice.chosen);
    else this.#cancel();
  }

  /** @param {MouseEvent} event @param {boolean} touched */
  #click(event, touched) {
    // The second half of a double click would play the next turn too, which at one screen is the other person's.
    const isRepeat = touched ? event.timeStamp - this.#playedAt < DOUBLE_TAP_MS : event.detail > 1;
    if (!this.#offer.pick || isRepeat) return;
    const spot = this.#spotAt(event);
    if (!spot) return this.#cancel();
    const plays = this.#choice.after(spot.name)?.settled !== undefined;
    const isNarrow = spot.width * (this.#board.locate(event)?.width ?? 0) < FINGER;
    if (touched && plays && isNarrow && this.#aim?.name !== spot.name) return this.#aimAt(spot, "touch");
    if (plays) this.#playedAt = event.timeStamp;
    this.#aimAt(touched ? undefined : spot, "mouse");
    this.#choose(spot.name);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.#nudge(ARROWS[event.key]);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat && this.#aim && this.#offer.pick) this.#choose(this.#aim.name);
    event.preventDefault();
  }

  /** Moves the keyboard's cursor, and says what is under it. @param {Cell} step */
  #nudge(step) {
    const spot = this.#surface?.step(this.#aim?.name, step);
    this.#aimAt(spot, "keyboard");
    if (!spot) return;
    const { chosen, next } = this.#choice;
    const state = next.includes(spot.name) ? ", legal" : chosen.includes(spot.name) ? ", chosen" : "";
    announce(`${this.#surface?.describe(spot.name, this.#offer.sides)}${state}`);
  }

  /** Goes on with a spot, or starts again from it, or else cancels. @param {string} name */
  #choose(name) {
    const { chosen } = this.#choice;
    const [after, fresh] = [this.#choice.after(name), this.#start.after(name)];
    if (after) this.#advance(after, chosen);
    else if (!chosen.length) this.#offer.pick?.({ action: "", name });
    // A click that was meant to cancel must never play a move.
    else if (fresh && fresh.settled === undefined && name !== chosen[0]) this.#advance(fresh, []);
    else this.#cancel();
  }

  /** @param {Choice} choice @param {string[]} shown The cells that the piece has been moved through by hand. */
  #advance(choice, shown) {
    if (choice.settled !== undefined) return this.#play(choice.settled, shown);
    const { chosen, next, complete } = (this.#choice = choice);
    this.#reflect();
    announce(`${chosen.join(", ")} chosen.${next.length ? ` Next: ${next.join(", ")}.` : ""} Escape cancels.`);
    if (!complete.length) return;
    this.#places.notify(next.length ? "Choose another cell, or finish with a button" : "Finish the move with a button");
    if (!next.length && document.activeElement === this.#board.canvas) this.#buttons.focusFirst();
  }

  /** @param {string} action @param {string[]} shown */
  #play(action, shown) {
    this.#sent = shown;
    this.#offer.pick?.({ action, name: action });
  }

  #cancel() {
    if (!this.#choice.chosen.length && this.#aim?.by !== "touch") return;
    [this.#choice, this.#drag] = [this.#start, undefined];
    if (this.#aim?.by === "touch") this.#aim = null;
    announce("Cancelled");
    this.#reflect();
  }

  /** @param {Spot | null | undefined} spot @param {"mouse" | "touch" | "keyboard"} by */
  #aimAt(spot, by) {
    this.#aim = spot ? { name: spot.name, by } : null;
    this.#reflect();
  }

  #reflect() {
    const { chosen, next, complete } = this.#choice;
    const { canvas } = this.#board;
    const aim = this.#offer.seated ? this.#aim?.name : undefined;
    const outlined = aim !== undefined && this.#aim?.by !== "mouse";
    const marks = { next, outlined, drag: this.#drag, stepsShown: this.#stepsShown };
    this.#board.mark({ ...marks, aim, chosen: chosen.length ? chosen : this.#sent });
    canvas.style.cursor = this.#drag ? "grabbing" : aim !== undefined && next.includes(aim) ? "pointer" : "";

    const buttons = this.#buttons.element;
    const hadFocus = buttons.querySelector(":focus-visible") !== null;
    this.#buttons.show(complete, chosen.length > 0);
    // The keyboard must not lose its place with the button that it was on.
    if (hadFocus && !buttons.contains(document.activeElement)) {
      (this.#surface ? canvas : this.#text).focus({ preventScroll: true });
    }
  }
}
