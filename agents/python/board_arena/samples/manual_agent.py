"""Play any game in the terminal. Type a move with the board's labels (f5), or as x and y counted from 0 (5 4)."""

import sys
from typing import Any

from board_arena import PASS, RESIGN, Action, BaseAgent, Board, argument_parser, diagram, notation

MOST_LISTED = 40


class ManualAgent(BaseAgent):
    HUMAN = True

    # An `async def` runs on the main thread, so Ctrl-C can interrupt it while it waits for input.
    async def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        names = [notation(self.state, action) for action in valid_actions]
        choices: dict[str, Action] = {name.lower(): action for name, action in zip(names, valid_actions, strict=True)}
        choices |= dict(zip(names, valid_actions, strict=True))
        choices |= {" ".join(map(str, action)): action for action in valid_actions if isinstance(action, list)}
        choices |= {PASS: PASS, RESIGN: RESIGN} if self.state.get("can_pass") else {RESIGN: RESIGN}

        print(f"\n{diagram(self.state)}\n\n{self.describe()}")
        if "arena" in self.state:  # it is not a native game
            print(f"Your moves: {' '.join(names[:MOST_LISTED])}{' ...' if len(names) > MOST_LISTED else ''}")
        while (text := ask()) not in choices and tidied(text) not in choices:
            print(f"{tidied(text)!r} is not a legal move. Try {names[0]}, resign or quit.")
        return choices[text if text in choices else tidied(text)]

    def describe(self) -> str:
        facts = [f"You are {'X' if self.player_id == 1 else 'O'}."]
        if isinstance(score := self.state.get("score"), list) and len(score) == 2:
            facts.append(f"The board score is {score[self.player_id - 1]} to {score[2 - self.player_id]}.")
        if self.state.get("skipped"):
            facts.append("Your opponent could not move.")
        elif moves := self.state.get("moves", "").split():
            facts.append(f"The last move was {moves[-1]}.")
        if time_left := self.state.get("time_left_ms"):
            facts.append(f"You have {time_left / 1000:.0f} s.")
        return " ".join(facts)


def ask() -> str:
    """Returns the next line. Exits on `quit` or at the end of the input."""
    print("Your move: ", end="", flush=True)
    line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
    if not line or tidied(line) == "quit":
        print()
        sys.exit(0)
    return line.strip()


def tidied(text: str) -> str:
    return " ".join(text.lower().replace(",", " ").split())


if __name__ == "__main__":
    ManualAgent().main(argument_parser(__doc__).parse_args())
