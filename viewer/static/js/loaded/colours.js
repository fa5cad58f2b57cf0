// The colours that a game's author names. They go only to a canvas, so they cannot load or run anything.

export const INK = "#23272b";
export const PAPER = "#f6f1e4";

const BLUE = "#2a6fd6";
const ORANGE = "#ec7a2c";
const NAMED = new Map(
  Object.entries({
    black: "#1d1f22",
    dark: "#1d1f22",
    white: "#f8f6f0",
    light: "#f8f6f0",
    red: "#d8382e",
    blue: BLUE,
    yellow: "#f5c829",
    green: "#2b9857",
    orange: ORANGE,
    purple: "#8650c4",
    pink: "#ee82b4",
    brown: "#7d4f2a",
    grey: "#858b92",
    gray: "#858b92",
    gold: "#dfae2b",
    silver: "#c3c8ce",
  }),
);

/** A canvas that is never shown, for reading colours and measuring shapes. */
export const scratch = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** Two different colours, taken from the sides' names where they have one. @param {string[]} sides */
export function seatColours(sides) {
  const [first, second] = sides.map((side) =>
    side
      .toLowerCase()
      .split(/\W+/)
      .map((word) => NAMED.get(word))
      .find(Boolean),
  );
  const one = first ?? (second === BLUE ? ORANGE : BLUE);
  return [one, second && second !== one ? second : one === ORANGE ? BLUE : ORANGE];
}

/**
 * A seat's colour, or a CSS colour as a canvas writes it. Undefined for anything else.
 * @param {Colour | undefined} colour @param {string[]} seats The seats' colours.
 */
export function readColour(colour, seats) {
  if (typeof colour !== "string") return colour && seats[colour - 1] ? seats[colour - 1] : undefined;
  // A canvas ignores a colour that it cannot read, and keeps the one that it had.
  const unread = "#010203";
  scratch.fillStyle = unread;
  scratch.fillStyle = colour === "none" ? "transparent" : colour;
  return scratch.fillStyle === unread ? undefined : scratch.fillStyle;
}

/** Dark or white, whichever can be read on a colour from `readColour`. @param {string} colour */
export function inkOn(colour) {
  const channels = colour.match(/^#(..)(..)(..)$/)?.slice(1) ?? ["ff", "ff", "ff"];
  const [red, green, blue] = channels.map((digits) => Number.parseInt(digits, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 140 ? "#fff" : INK;
}
