"""Bringing in a journal: a large vault, and how the time grows with a journal's length."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from soloterm.game import Game

_WORDS = "the a mill river lantern crossed waited under grey morning debt road north slowly bell"
_PEOPLE = 500


def _paragraph(rng: random.Random) -> str:
    words = " ".join(rng.choices(_WORDS.split(), k=45))
    return f"We met [[Person {rng.randrange(_PEOPLE)}]], and {words}."


def _vault(folder: Path) -> Path:
    """2,000 notes of 5 kB each, a quarter of them about people."""
    rng = random.Random(1)
    for part in ("People", "Sessions"):
        (folder / part).mkdir(parents=True)
    for number in range(2_000):
        body = "\n\n".join(_paragraph(rng) for _ in range(18))
        if number < _PEOPLE:
            path, top = f"People/Person {number}.md", "---\ntype: npc\nhome: Gullwick\n---"
        else:
            path, top = f"Sessions/Session {number}.md", f"# Session {number}"
        (folder / path).write_text(f"{top}\n{body}\n", encoding="utf-8")
    return folder


def _log(path: Path, scenes: int) -> Path:
    rng = random.Random(1)
    lines = []
    for number in range(1, scenes + 1):
        lines += [f"### S{number} *The road, part {number}*", "```"]
        for beat in range(10):
            who = f"[N:Person {rng.randrange(scenes)}|wary]"
            lines += [f"? Is door {beat} open?", "-> Yes, but (d6=4)", f"=> {who} is behind it."]
        lines += ["```", " ".join(rng.choices(_WORDS.split(), k=200)), ""]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def _seconds(source: Path, *more_lines: str) -> list[float]:
    times = []
    with Game.create(source.with_suffix(".solo")) as game:
        game.play("/set dice")  # loads the commands
        for line in (f'/import "{source}"', *more_lines):
            start = time.perf_counter()
            game.play(line)
            times.append(time.perf_counter() - start)
    return times


def measure() -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as name:
        vault = _vault(Path(name, "vault"))
        size = sum(note.stat().st_size for note in vault.rglob("*.md")) / 1e6
        coming_in, undoing = _seconds(vault, "/undo")
        yield f"importing a vault of 2,000 notes, {size:.1f} MB", f"{coming_in:.1f} s", "60 s"
        yield "undoing that", f"{undoing:.1f} s", ""
        (usual,), (long,) = (_seconds(_log(Path(name, f"{n}.md"), n)) for n in (100, 1_000))
        result = f"{long / usual:.1f} times: {usual:.2f} and {long:.1f} s"
        yield "importing a Lonelog log of 1,000 scenes, against 100", result, "about 10"
