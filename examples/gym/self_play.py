"""Learns Connect Four by playing against itself, using only NumPy. Then it can play in the arena."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from board_arena import Action, BaseAgent, Board, argument_parser
from board_arena_gym import BatchEnv, Position, play_match

Array = NDArray[Any]

GAMES_AT_ONCE = 512
HIDDEN = 256
LEARNING_RATE = 0.002
EXPLORATION = 0.2  # the fraction of moves that are random
DISCOUNT = 0.95


class Learner(BaseAgent):
    """Q-learning with one hidden layer. The input is the pieces, and the output is the value of each action."""

    GAME = "connect-four"

    def __init__(self, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        start = Position(self.GAME)
        inputs, outputs = features(start.observation()[None]).size, start.action_mask().size
        shapes = [(inputs, HIDDEN), (HIDDEN, outputs)]
        self.weights = [self.rng.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]

    def values(self, observations: Array) -> tuple[Array, Array]:
        """Returns the value of each action for the player to move, and the hidden layer."""
        hidden = np.maximum(features(observations) @ self.weights[0], 0)
        return hidden @ self.weights[1], hidden

    def choose(self, position: Position) -> Any:
        values, _ = self.values(position.observation()[None])
        return position.action_at(np.where(position.action_mask(), values[0], -np.inf).argmax())

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        action: Action = self.choose(Position.from_state(self.state))
        return action

    def train(self, steps: int) -> None:
        env = BatchEnv(self.GAME, GAMES_AT_ONCE, seed=int(self.rng.integers(2**32)))
        optimiser, games, now = Adam(self.weights), np.arange(GAMES_AT_ONCE), env.reset()
        for step in range(steps):
            values, hidden = self.values(now.observations)
            best = np.where(now.action_masks, values, -np.inf).argmax(axis=1)
            actions = np.where(self.rng.random(GAMES_AT_ONCE) < EXPLORATION, env.random_actions(), best)
            after = env.step(actions)

            # If a move ends the game, its target is the reward. Otherwise it is the best value in the next position,
            # negated if the opponent moves next.
            ahead = np.where(after.action_masks, self.values(after.observations)[0], -np.inf).max(axis=1)
            ahead = np.where(after.current_turn == now.current_turn, ahead, -ahead).clip(-1, 1)
            targets = np.where(after.done, after.rewards, DISCOUNT * ahead)

            errors = np.zeros_like(values)
            errors[games, actions] = values[games, actions] - targets
            hidden_errors = errors @ self.weights[1].T * (hidden > 0)
            gradients = [features(now.observations).T @ hidden_errors, hidden.T @ errors]
            optimiser.descend(gradients, LEARNING_RATE * (1 - step / steps))
            now = after


class Adam:
    """Changes each weight by its mean gradient, divided by the typical size of that gradient."""

    def __init__(self, weights: list[Array]) -> None:
        self.layers = [(layer, np.zeros_like(layer), np.ones_like(layer)) for layer in weights]

    def descend(self, gradients: list[Array], rate: float) -> None:
        for (layer, mean, square), gradient in zip(self.layers, gradients, strict=True):
            gradient += 1e-12  # keeps the means of an unused weight from becoming subnormal numbers, which are slow
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-6)


def features(observations: Array) -> Array:
    """Returns one row per game: the pieces of both players, and then a 1 that acts as the bias."""
    pieces = observations[..., :2].reshape(len(observations), -1)
    return np.hstack([pieces, np.ones((len(pieces), 1), np.int8)]).astype(np.float32)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--train", action="store_true", help="train and save the weights, instead of playing")
    parser.add_argument("--steps", type=int, default=40_000, help="the number of training steps (default: 40,000)")
    parser.add_argument("--weights", type=Path, default="self_play.npz", help="the weights file (default: %(default)s)")
    args = parser.parse_args()
    learner = Learner()
    if args.train:
        with args.weights.open("ab"):  # if the file cannot be written, fail before the training starts
            learner.train(args.steps)
        with args.weights.open("wb") as file:
            np.savez(file, *learner.weights)
        for opponent in ["random", "minimax:depth=2"]:
            print(f"Against {opponent}:", play_match(learner.choose, opponent, learner.GAME, seed=1))
    elif args.weights.is_file() and args.weights.stat().st_size:
        learner.weights = list(np.load(args.weights).values())
        learner.main(args)
    else:
        parser.error(f"there are no weights in {args.weights}: run this with --train first")
