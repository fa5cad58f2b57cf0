"""The process in which the arena runs a Python game. docs/rules-in-other-languages.md describes its JSON lines.

The referee's process only gets `step` requests. Other processes of the same kind search, analyse and count moves.
"""

import os
from collections.abc import Callable

from .._options import BadOptions
from .._types import Message
from . import search_requests
from .failures import describe_failure
from .lines import Lines
from .rules import Rules
from .steps import step


def main(role: str) -> None:
    lines = Lines(keeps_prints=role == "referee")
    if role == "analysis" and hasattr(os, "nice"):
        os.nice(19)
    rules: Rules
    handlers: dict[str, Callable[[Rules, Message, Lines], Message]] = {
        "search": search_requests.search,
        "appraise": search_requests.appraise,
        "perft": search_requests.perft,
    }
    for request in lines:
        try:
            if request["type"] == "step":
                lines.send(step(rules, request))
            elif request["type"] == "load":
                rules = Rules.load(request)
                lines.send(rules.about)
            else:
                lines.send(handlers[request["type"]](rules, request, lines))
        except BadOptions as error:
            lines.send({"bad_options": str(error)})
        except BaseException as error:  # even `sys.exit()` in one game must not end the others
            lines.send(describe_failure(error))
