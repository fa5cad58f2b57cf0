"""Actions. They have the same form as in the protocol and in `board_arena`."""

from collections.abc import Iterable
from typing import Any, Final, NoReturn, SupportsIndex, TypeAlias

PASS: Final = "pass"
RESIGN: Final = "resign"

Action: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | str
"""A column, an `(x, y)`, `PASS`, or a move in text notation."""


class FrozenList(list[int]):
    """An action such as `[x, y]`. It equals a list and a tuple. It is immutable, because all positions share it."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return list.__eq__(self, list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return list.__ne__(self, list(other) if isinstance(other, tuple) else other)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("an action cannot be changed; make a copy with list(action), and change the copy")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
