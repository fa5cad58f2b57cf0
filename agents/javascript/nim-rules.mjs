// The rules of Nim, for: arena serve --game "stdio:node agents/javascript/nim-rules.mjs"
import { createInterface } from "node:readline";

/** @param {{ stones?: number }} options */
function load({ stones = 15 }) {
  if (!Number.isInteger(stones) || stones < 1) return { bad_options: "stones must be a whole number, 1 or more" };
  return { name: "nim", rules: "Take one to three stones. Whoever takes the last one wins.", options: { stones } };
}

/**
 * @param {{ stones: number }} options
 * @param {string[]} moves
 */
function step(options, moves) {
  const stones = moves.reduce((left, move) => left - Number(move), options.stones);
  const position = { current_turn: 1 + (moves.length % 2), view: { stones } };
  if (stones === 0) return { ...position, payoffs: position.current_turn === 1 ? [0, 1] : [1, 0] };
  return { ...position, valid_actions: [1, 2, 3].filter((count) => count <= stones).map(String) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { type, options, moves } = JSON.parse(line);
  console.log(JSON.stringify(type === "load" ? load(options) : step(options, moves.split(" ").filter(Boolean))));
}
