"""Converts actions and positions to text."""

from string import ascii_lowercase

from ._actions import numbers_of
from ._types import Action, Message

GO_COLUMNS = "ABCDEFGHJKLMNOPQRST"
MARKS = ".XO"


def notation(state: Message, action: Action) -> str:
    """Returns an action in the game's notation: `f5`, `D4` in Go, or a column counted from 1 in Connect Four."""
    match numbers_of(action):
        case [column]:
            return str(column + 1)
        case [x, y] if 0 <= x < len(state["board"][0]):
            if state["game"] == "go":
                return f"{GO_COLUMNS[x]}{len(state['board']) - y}"
            return f"{ascii_lowercase[x]}{y + 1}"
        case _:
            return str(action)


def diagram(state: Message) -> str:
    """Returns the board as text. X is player 1, O is player 2, and + is a cell where the player to move can play."""
    board, actions = state["board"], state["valid_actions"]
    by_column = state.get("game") == "connect-four" or any(isinstance(action, int) for action in actions)
    columns = (notation(state, x) if by_column else notation(state, (x, 0))[0] for x in range(len(board[0])))
    lines = [f"    {' '.join(columns)}"]
    for y, row in enumerate(board):
        label = "" if by_column else notation(state, (0, y))[1:]
        marks = ("+" if not cell and [x, y] in actions else MARKS[cell] for x, cell in enumerate(row))
        lines.append(f"{label:>3} {' '.join(marks)}")
    return "\n".join(lines)
