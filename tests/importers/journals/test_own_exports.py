"""Our Markdown and Obsidian exports come back, and coming back again changes nothing."""

import random
import shutil
from pathlib import Path

import pytest

from soloterm.export.book import Book
from soloterm.export.contents import text_of
from soloterm.features.ironsworn.views import all_tracks
from soloterm.game import Game
from soloterm.importers.journal_writing.importing import create_from_notes
from soloterm.importers.journals.formats import read_journal, recognised
from soloterm.importers.journals.notes import Notes, note_from
from soloterm.rules.progress import quietly
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from tests.support.exporting import rendered

FORMATS = Path(__file__).parents[2] / "release" / "formats"
IRONSWORN = [
    "/hero Kira 3 2 2 1 1",
    "/vow Find the beacon rank:dangerous",
    "/make face danger edge",
    "/mark beacon 3",
    "/make fulfill your vow beacon [3,5]",
]


def exported(campaign, name, story=False, order=None):
    with Game.open(campaign) as game:
        return game.view(rendered, name, story, order)


def brought_back(files, folder):
    source = folder / ("export.md" if "" in files else "vault")
    for path, text in files.items():
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).write_text(text, encoding="utf-8")
    create_from_notes(source, folder / "back.solo", "", "", quietly)
    return folder / "back.solo"


def what_matters(db):
    book = Book(db, False, quietly)
    return {
        "game": (book.title, book.rules),
        "scenes": [(each.title, each.day) for each in book.chapters],
        "answers": sorted(
            (p.scene, p.part, text_of(p.text), p.working, p.answer, text_of(p.reading), p.detail)
            for each in book.chapters
            for p in each.passages
            if p.answer
        ),
        "outcomes": sorted(
            (e.answer, e.outcomes)
            for e in journal.all_entries(db, quietly)
            if e.kind in ("ask", "roll", "move", "fate", "death-check") and e.answer
        ),
        "fields": sorted(
            (p.scene, p.part, text_of(p.words), p.retconned or 0)
            for each in book.chapters
            for p in each.passages
            if p.part.name in ("GOAL", "FIXED", "NEXT")
        ),
        "threads": [(each.name, each.status, each.note) for each in book.threads],
        "cast": [
            (
                each.name,
                each.label,
                each.aliases,
                book.fields_of(each.name),
                sorted(map(text_of, book.relations_of(each.name))),
                text_of(book.linked(each.note)),
            )
            for each in (*book.cast, *book.hero_subjects.values())
            if each.name not in ("The Marches", "The Old Race")
        ],
        "party": (
            Party.of(db).heroes,
            book.counters,
            [(t.name, t.standing) for t in all_tracks(db)],
        ),
    }


def seen(campaign):
    with Game.open(campaign) as game:
        return game.view(what_matters)


@pytest.mark.parametrize(
    ("fixture", "name", "order"),
    [
        ("3", "markdown", None),
        ("3", "obsidian", "played"),
        ("2", "markdown", "played"),
        ("1-yoma", "obsidian", None),
    ],
)
def test_an_export_comes_back_and_a_second_trip_changes_nothing(tmp_path, fixture, name, order):
    campaign = shutil.copy(FORMATS / f"{fixture}.solo", tmp_path / "first.solo")
    once = brought_back(exported(campaign, name, order=order), tmp_path / "once")
    assert seen(once) == seen(campaign)
    again = exported(once, name, order=order)
    assert exported(brought_back(again, tmp_path / "twice"), name, order=order) == again


def test_an_ironsworn_hero_comes_back_with_moves_and_vows(tmp_path):
    with Game.create(tmp_path / "first.solo", "Forge", "ironsworn", seed=3) as game:
        for line in IRONSWORN:
            game.play(line)
    first = tmp_path / "first.solo"
    assert seen(brought_back(exported(first, "obsidian"), tmp_path / "back")) == seen(first)


def test_a_story_comes_back_with_its_answers(tmp_path):
    campaign = shutil.copy(FORMATS / "3.solo", tmp_path / "first.solo")
    story = exported(campaign, "markdown", story=True)
    assert "<!--" not in story[""]
    outcomes = seen(brought_back(story, tmp_path))["outcomes"]
    assert ("No, but", '["no-but"]') in outcomes
    assert ("success", '["success"]') in outcomes


OLD = """# Salt

## Scene 1 — The Mill

**Oracle**

- Is he \\*really\\* in? · *very likely · 6, 3* → **Yes, and** — asleep

**Turn**

**Careful** — the floor is soft.

Face Danger: the leap · *edge · 4 + 2 = 6 vs 3, 9* → **Weak hit**

## Cast

- **Tom** · npc
  - Tom Reed owes Tom
- **Tom Reed** · faction · friendly · pruned
  - Tom Reed owes Tom

## Party

- gold 1,200

### Kaede

- **Health** HP 3/5 · poisoned
- **Stats** defense 12 · class rogue
- **Techniques** Calm (stance)
- **Gear** rope, arrow ×12
"""


def test_an_export_of_an_earlier_release_needs_no_comment():
    found = read_journal(Notes("salt", [note_from(OLD, "salt.md")]))
    asked, bold, move = found.scenes[0].entries
    assert (asked.text, asked.outcomes) == ("Is he *really* in?", ("yes-and",))
    assert (asked.record.odds, asked.reading) == ("very-likely", "asleep")
    assert (bold.text, bold.answer) == ("**Careful** — the floor is soft.", "")
    assert (move.record.name, move.record.challenge, move.total) == ("Face Danger", (3, 9), 6)
    tom, reed, notes = found.elements.values()
    assert (tom.relations, tom.notes, reed.relations) == ([], "", [("owes", "Tom")])
    assert (reed.kind, reed.stance, reed.status) == ("faction", "friendly", "pruned")
    kaede = found.heroes["kaede"]
    assert (kaede.hp, kaede.gear) == (3, {"rope": 1, "arrow": 12})
    assert kaede.stats == {"defense": 12, "class": "rogue"}
    assert notes.notes == "Health: poisoned\nTechniques: Calm (stance)"
    assert found.counters["gold"].value == 1200


def test_notes_added_to_an_exported_vault_come_too(tmp_path):
    files = exported(shutil.copy(FORMATS / "2.solo", tmp_path / "first.solo"), "obsidian")
    files["Session 9.md"] = "I met [[Ysolde]]."
    back = seen(brought_back(files, tmp_path))
    assert back["scenes"][-1][0] == "Session 9"
    assert "Ysolde" in [each[0] for each in back["cast"]]


def test_a_mangled_export_still_gives_a_result():
    chance = random.Random(17)
    lines = [*OLD.split("\n"), '<!-- soloterm {"sheets": {"Kaede": {"state": {"X": {}}}}} -->']
    for _ in range(200):
        mixed = [line[chance.choice([0, 0, 2]) : chance.choice([999, 999, 20])] for line in lines]
        text = "\n".join(lines[:6] + chance.sample(mixed, len(mixed)))
        notes = Notes("salt", [note_from(text, "salt.md")])
        assert recognised(notes) == "soloterm"
        assert read_journal(notes).title == "Salt"


@pytest.mark.parametrize("name", ["markdown", "obsidian", "lonelog"])
def test_the_oracle_that_a_game_is_paired_with_comes_back(tmp_path, name):
    with Game.create(tmp_path / "paired.solo", "Paired", "ironsworn") as game:
        game.play("/set oracle-rules loner")
        game.play("Rain falls.")
    back = brought_back(exported(tmp_path / "paired.solo", name), tmp_path)
    with Game.open(back) as game:
        assert [each.id for each in game.view(settings.presets_in_play)] == ["ironsworn", "loner"]
    with Game.create(tmp_path / "begun.solo", "Begun", "ironsworn") as game:
        game.play("The sun is out.")
        source = tmp_path / ("vault" if name == "obsidian" else "export.md")
        assert "/set oracle-rules loner" in game.play(f'/import "{source}" preview:no').text
        assert game.view(settings.oracle_preset).id == "ironsworn"
