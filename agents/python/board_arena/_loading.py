"""Finds the class of a game: in a file, among the games of this package, or in OpenSpiel."""

import linecache
import pkgutil
import sys
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from ._game import Game
from ._inspection import SHIPPED_PACKAGE
from ._types import ArenaError


def shipped_game(name: str) -> type[Game] | None:
    for module in pkgutil.iter_modules(import_module(SHIPPED_PACKAGE).__path__):
        if module.name.replace("_", "-") == name and not module.name.startswith("_"):
            return _game_in(import_module(f"{SHIPPED_PACKAGE}.{module.name}"))
    return None


def openspiel_game(name: str) -> type[Game]:
    """OpenSpiel is optional, so this imports it only when it is needed."""
    kind: type[Game] = import_module(".openspiel", __package__).game(name)
    return kind


def game_in_file(path: str, code: bytes) -> type[Game]:
    """Runs `code` as the file at `path`, which may have changed since it was read."""
    module = ModuleType(Path(path).stem)
    if module.__name__ in (*sys.stdlib_module_names, "board_arena"):
        raise ArenaError(f"Python has a module {module.__name__}, so agents could not import this file. Rename it")
    if b"\0" in code:
        raise ArenaError("the file is not text in UTF-8. Save it as UTF-8")
    compiled = compile(code, path, "exec", dont_inherit=True)
    module.__file__ = path
    linecache.cache[path] = (len(code), None, decode_source(code).splitlines(keepends=True), path)
    # Pickling, which `copy` uses, finds a class through its module.
    sys.modules[module.__name__] = module
    exec(compiled, vars(module))
    return _game_in(module)


def _game_in(module: ModuleType) -> type[Game]:
    classes = {value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Game)}
    own = [kind for kind in classes if kind.__module__ == module.__name__]
    final = [kind for kind in own if not any(kind in other.__bases__ for other in own)]
    if len(final) != 1:
        found = " and ".join(sorted(kind.__name__ for kind in final)) or "none"
        raise ArenaError(f"the file must define one subclass of board_arena.Game, but it has {found}")
    for method in ("valid_actions", "apply", "payoffs"):
        if getattr(final[0], method) is getattr(Game, method):
            raise ArenaError(f"{final[0].__name__} needs a method {method}")
    return final[0]
