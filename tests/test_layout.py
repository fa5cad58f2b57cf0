"""The tree is as the manual says."""

import re
import shutil
import subprocess

import pytest
from processes import BIN, ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def arena(*arguments):
    return subprocess.check_output([BIN / "arena", *arguments], text=True)


def commands():
    return re.findall(r"^  (\w[\w-]*)  ", arena("--help").partition("Options:")[0], re.MULTILINE)[:-1]


@pytest.mark.parametrize("crate", ["server", "results"])
def test_a_module_imports_only_from_the_rows_below_its_own(crate):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.partition(f"| in `{crate}` |")[2].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    depths = {module: depth for depth, row in enumerate(rows) for module in row}
    upward = []
    for file in (ROOT / crate / "src").rglob("*.rs"):
        module = file.relative_to(ROOT / crate / "src").parts[0].removesuffix(".rs")
        source = file.read_text(encoding="utf-8")
        named = re.findall(r"\w+", " ".join(re.findall(r"crate::(\w+|\{[^}]*)", source)))
        if module not in ("main", "lib"):
            upward += [(file.name, used) for used in named if used != module and depths[used] <= depths[module]]
    assert upward == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_every_command_has_an_example_and_a_place_in_the_manual():
    manual = (ROOT / "docs/server.md").read_text(encoding="utf-8")
    assert len(commands()) > 10
    for command in commands():
        assert f"arena {command}" in arena(command, "--help").partition("\nExample")[2]
        assert f"`{command}" in manual


@pytest.mark.parametrize("shell", ["bash", "elvish", "fish", "powershell", "zsh"])
def test_completions_name_every_command_that_is_not_hidden(shell):
    script = arena("completions", shell)
    assert [command for command in [*commands(), "relay"] if command not in script] == ["relay"]


@pytest.mark.skipif(not shutil.which("bash"), reason="it needs bash")
def test_bash_completes_a_flag():
    typed = 'COMP_WORDS=(arena match --sp); COMP_CWORD=2; _arena arena --sp match; echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash"], input=arena("completions", "bash") + typed, text=True) == "--sprt\n"
