import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        seat = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == seat:
        x, y = message["valid_actions"][-1]
        print(json.dumps({"action": "move", "x": x, "y": y}), flush=True)
