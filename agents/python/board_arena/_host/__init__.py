"""The process in which the arena runs a Python game. docs/rules-in-other-languages.md describes its JSON lines.

The referee's process only gets `step` requests. Other processes of the same kind search, analyse and count moves.
"""

import os

from .._options import BadOptions
from .failures import describe_failure
from .lines import Lines
from .rules import Rules
from .search_requests import appraise, perft, search
from .steps import step

SEARCHES = {"search": search, "appraise": appraise, "perft": perft}


def main(role: str) -> None:
    lines, rules = Lines(keeps_prints=role == "referee"), None
    if role == "analysis" and hasattr(os, "nice"):
        os.nice(19)
    for request in lines:
        try:
            if rules is None:
                rules = Rules.load(request)
                lines.send(rules.about)
            elif request["type"] == "step":
                lines.send(step(rules, request))
            else:
                lines.send(SEARCHES[request["type"]](rules, request, lines))
        except BadOptions as error:
            lines.send({"bad_options": str(error)})
        except BaseException as error:  # even `sys.exit()` in one game must not end the others
            lines.send(describe_failure(error))
