"""Actions, in the protocol's forms, which are also `board_arena`'s."""

from collections.abc import Iterable
from typing import Any, Final, NoReturn, SupportsIndex, TypeAlias

PASS: Final = "pass"
RESIGN: Final = "resign"

Action: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | str
"""A column, an `(x, y)` or `PASS`."""


class FrozenList(list[int]):
    """An action of several numbers. It equals the protocol's list, but all positions share it, so it cannot change."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("an action cannot be changed, but list(action) can")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
