"""An Othello agent whose best numbers are 5 and 80. The further they are from those, the more often it slips."""

import json
import random
import sys

a, b = map(float, sys.argv[1:])
SLIPS = 3 * ((a - 5) / 20) ** 2 + 3 * ((b - 80) / 100) ** 2


def worth(move):
    lines = set(move)
    if lines <= {0, 1, 6, 7}:
        return 9 if lines <= {0, 7} else -5
    return 2 if lines & {0, 7} else -1 if lines & {1, 6} else 0


for message in map(json.loads, sys.stdin):
    if message["type"] == "setup":
        me = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == me:
        chance = random.Random(str(message["board"]))
        choose = min if chance.random() < SLIPS else max
        x, y = choose(chance.sample(message["valid_actions"], len(message["valid_actions"])), key=worth)
        print(json.dumps({"action": "move", "x": x, "y": y}), flush=True)
