"""Converts actions and positions to text."""

import json
from string import ascii_lowercase

from ._actions import name_if_written, numbers_of
from ._types import Action, Message

GO_COLUMNS = "ABCDEFGHJKLMNOPQRST"
MARKS = ".XO"

# The fields of `state` and `game_over` that are not part of a game's view.
PROTOCOL_FIELDS = {
    *("type", "game", "options", "first_player", "turn_id", "moves", "time_left_ms", "clock_ms", "increment_ms"),
    *("current_turn", "valid_actions", "arena", "message", "winner", "reason", "scores", "game_id"),
}


def notation(state: Message, action: Action) -> str:
    """Returns an action in the game's notation: `f5`, `D4` in Go, or a column counted from 1 in Connect Four."""
    match numbers_of(action):
        case _ if _has_named_actions(state):
            return str(name_if_written(state, action))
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
    if _has_named_actions(state):
        return _loaded_diagram(state)
    board, actions = state["board"], state["valid_actions"]
    by_column = state.get("game") == "connect-four" or any(isinstance(action, int) for action in actions)
    columns = (notation(state, x) if by_column else notation(state, (x, 0))[0] for x in range(len(board[0])))
    lines = [f"    {' '.join(columns)}"]
    for y, row in enumerate(board):
        label = "" if by_column else notation(state, (0, y))[1:]
        marks = ("+" if not cell and [x, y] in actions else MARKS[cell] for x, cell in enumerate(row))
        lines.append(f"{label:>3} {' '.join(marks)}")
    return "\n".join(lines)


def _has_named_actions(state: Message) -> bool:
    """Only the games that are not native have this field."""
    return "arena" in state


def _loaded_diagram(state: Message) -> str:
    """Returns the board, if the game is drawn as one, and a line for each other field of the view."""
    drawing, lines = state["arena"], []
    view = {name: value for name, value in state.items() if name not in PROTOCOL_FIELDS}
    if "board_style" in drawing and "board" in view:
        board = view.pop("board")
        lines.append(f"    {' '.join(ascii_lowercase[: len(board[0])])}")
        for y, row in enumerate(board):
            label = len(board) - y if drawing.get("rows_from_bottom") else y + 1
            indent = " " * y if drawing["board_style"] == "hexagons" else ""
            marks = (" " if cell is None else MARKS[cell] if cell in (0, 1, 2) else str(cell)[:1] for cell in row)
            lines.append(f"{indent}{label:>3} {' '.join(marks)}")
    return "\n".join(lines + [_field(name, value) for name, value in view.items()])


def _field(name: str, value: object) -> str:
    """A text of several lines, or a grid, is shown in lines of its own."""
    if isinstance(value, str) and "\n" in value:
        return f"{name}:\n{value.rstrip()}"
    if isinstance(value, list) and value and all(isinstance(row, list) and len(row) == len(value) > 2 for row in value):
        return "\n  ".join([f"{name}:", *(json.dumps(row, ensure_ascii=False) for row in value)])
    return f"{name}: {json.dumps(value, ensure_ascii=False)}"
