"""Makes names that the arena accepts from OpenSpiel's texts for actions."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from .._types import RESIGN

LONGEST_NAME = 64


def named(numbers: Sequence[int], texts: Sequence[str]) -> dict[str, int]:
    """Returns each action's number by its name. A name that cannot stand alone ends in `#` and the number."""
    names = list(map(_tidy, texts))
    actions = dict(zip(names, numbers, strict=True))
    if len(actions) == len(names) and all(map(_can_stand_alone, names)):
        return actions
    counts = Counter(names)
    return {
        name if counts[name] == 1 and _can_stand_alone(name) else _numbered(name, number): number
        for name, number in zip(names, numbers, strict=True)
    }


@lru_cache(maxsize=1 << 16)
def _tidy(text: str) -> str:
    words = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip(" ,;")
    # Some games begin with the action's number, as in "94 - 21/16 8/3".
    return re.sub(r"^\d+ - |(?<=[,:;]) ", "", words).replace(" ", "_")


@lru_cache(maxsize=1 << 16)
def _can_stand_alone(name: str) -> bool:
    return 0 < len(name) <= LONGEST_NAME and name != RESIGN and not re.search(r"#\d+$", name)


def _numbered(name: str, number: int) -> str:
    ending = f"#{number}"
    return name[: LONGEST_NAME - len(ending)] + ending
