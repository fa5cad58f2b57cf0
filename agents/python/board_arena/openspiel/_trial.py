"""A program that loads a game and plays it briefly. With bad parameters, OpenSpiel may crash its process or hang.

It reads the game's name and options as JSON, and prints OpenSpiel's error if there is one.
"""

import json
import random
import sys

import pyspiel

MOST_ACTIONS = 50


def play(name: str, options: dict[str, object]) -> None:
    parameters = pyspiel.game_parameters_from_string(name) | options
    game = pyspiel.load_game_as_turn_based(parameters.pop("name"), parameters)
    kind = game.get_type()
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD or kind.action_structs_only:
        return  # the caller has a better reason to refuse these
    state, choices = game.new_initial_state(), random.Random(0)
    if state.is_terminal():
        raise ValueError("the game is over before its first move")
    # The last bid in this game takes seconds, because OpenSpiel then solves the deals.
    most = 1 if "bridge_uncontested_bidding" in name else MOST_ACTIONS
    while not state.is_terminal() and len(state.history()) < most:
        str(state)
        if not (actions := state.legal_actions()):
            raise ValueError("a position has no legal actions")
        state.apply_action(choices.choice(actions))


if __name__ == "__main__":
    try:
        play(*json.load(sys.stdin))
    except Exception as error:
        sys.stdout.buffer.write(" ".join(str(error).split()).encode())
        sys.exit(1)
