"""Play any game in the terminal. Type a move with the board's labels (f5), or as x and y counted from 0 (5 4)."""

import sys
from typing import Any

from board_arena import PASS, RESIGN, Action, BaseAgent, Board, argument_parser, diagram, notation


class ManualAgent(BaseAgent):
    HUMAN = True

    # An `async def` runs on the main thread, so Ctrl-C can interrupt it while it waits for input.
    async def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        choices: dict[str, Action] = {notation(self.state, action).lower(): action for action in valid_actions}
        choices |= {" ".join(map(str, action)): action for action in valid_actions if isinstance(action, list)}
        choices |= {PASS: PASS, RESIGN: RESIGN} if self.state.get("can_pass") else {RESIGN: RESIGN}

        print(f"\n{diagram(self.state)}\n\n{self.describe()}")
        while (text := ask()) not in choices:
            print(f"{text!r} is not a legal move. Try {notation(self.state, valid_actions[0])}, resign or quit.")
        return choices[text]

    def describe(self) -> str:
        facts = [f"You are {'X' if self.player_id == 1 else 'O'}."]
        if score := self.state.get("score"):
            facts.append(f"The board score is {score[self.player_id - 1]} to {score[2 - self.player_id]}.")
        if self.state.get("skipped"):
            facts.append("Your opponent could not move.")
        elif moves := self.state["moves"].split():
            facts.append(f"The last move was {moves[-1]}.")
        if time_left := self.state.get("time_left_ms"):
            facts.append(f"You have {time_left / 1000:.0f} s.")
        return " ".join(facts)


def ask() -> str:
    """Returns the next line, in lower case and with single spaces. Exits on `quit` or at the end of the input."""
    print("Your move: ", end="", flush=True)
    line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
    text = " ".join(line.lower().replace(",", " ").split())
    if not line or text == "quit":
        print()
        sys.exit(0)
    return text


if __name__ == "__main__":
    ManualAgent().main(argument_parser(__doc__).parse_args())
