"""The manual is true: its examples run, its links lead somewhere, and its reference is current.

A page's examples run in order, in one folder and on one campaign:

- `play` is lines of play, where `→ words` must be in the reply to the line before.
- `screen` is steps on the screen, as `tests/support/screen.py` reads them.
- `sh` is soloterm commands, and `python` a program.
- A block that starts with `# NAME.EXT` is added to that file; `soloterm/` is a copy of the package.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from scripts.reference import PAGE, reference
from soloterm.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE = re.compile(r"# ([\w/-]+\.\w+)\n")
FOLLOW_STEPS = "from tests.support.screen import follow_steps; follow_steps(sys.argv[1])"
RUNNABLE = [page for page in PAGES if re.search("^```(play|sh)$", page.read_text("utf-8"), re.M)]


def run(folder, *command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def soloterm(folder, *args):
    """Run the command in this process, which is quicker, unless the page has changed the code."""
    if (folder / "soloterm").exists():
        return run(folder, sys.executable, "-m", "soloterm", *args)
    with chdir(folder):
        done = CliRunner().invoke(main, args)
    assert done.exit_code == 0, done.output
    return done.stdout


def shell(folder, block):
    """Run the soloterm commands, and do the work of `| grep`. That needs no shell on any system."""
    for line in filter(None, block.splitlines()):
        command, _, wanted = line.partition(" | grep ")
        program, *args = shlex.split(command, comments=True)
        assert program == "soloterm", line
        printed = soloterm(folder, *args)
        assert all(words in printed for words in shlex.split(wanted))


def play(folder, block):
    if not (folder / "page.solo").exists():
        soloterm(folder, "new", "page.solo")
    script = block.splitlines()
    lines = [line for line in script if line and not line.startswith("→ ")]
    printed = soloterm(folder, "do", "page.solo", "--json", "--seed", "1", *lines)
    replies = iter(printed.splitlines())
    for line in filter(None, script):
        if not line.startswith("→ "):
            reply = json.loads(next(replies))["text"]
        else:
            assert line[2:] in reply


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if named := FILE.match(block):
            if named[1].startswith("soloterm/") and not (tmp_path / "soloterm").exists():
                for folder in ("soloterm", "data"):
                    shutil.copytree(ROOT / folder, tmp_path / folder)
            (tmp_path / named[1]).parent.mkdir(exist_ok=True)
            with (tmp_path / named[1]).open("a", encoding="utf-8") as file:
                file.write(block[named.end() :])
        elif kind == "play":
            play(tmp_path, block)
        elif kind == "screen":
            # Appended, so that the copy of the package in this folder is the one that loads.
            program = f"import sys; sys.path.append({str(ROOT)!r}); {FOLLOW_STEPS}"
            run(tmp_path, sys.executable, "-c", program, block)
        elif kind == "sh":
            shell(tmp_path, block)
        elif kind == "python":
            run(tmp_path, sys.executable, "-c", block)


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall("^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_every_example_says_what_it_is(page):
    text = page.read_text("utf-8")
    assert all(kind for kind, _ in BLOCK.findall(text))
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run: make docs"
