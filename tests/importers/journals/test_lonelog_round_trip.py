import shutil
from pathlib import Path

import pytest

from soloterm.export.book import Book
from soloterm.export.contents import text_of
from soloterm.export.lonelog import write
from soloterm.features.ironsworn.views import all_tracks
from soloterm.game import Game
from soloterm.importers.journals.formats import read_journal
from soloterm.importers.journals.notes import Notes, note_from
from soloterm.rules.progress import quietly
from soloterm.rules.text import unmarked
from soloterm.store.models.journal import Part
from tests.support.exporting import exported
from tests.support.playing import play

FORMATS = Path(__file__).parents[2] / "release" / "formats"


def read(text):
    return read_journal(Notes("log", [note_from(text, "log.md")]))


def entries(found):
    return [entry for scene in found.scenes for entry in scene.entries]


@pytest.mark.parametrize("name", ["1", "1-one-page", "1-solus", "1-yoma", "2", "3"])
def test_a_campaign_of_each_format_comes_back(name, tmp_path):
    with Game.open(Path(shutil.copy(FORMATS / f"{name}.solo", tmp_path))) as game:
        book = game.view(lambda db: Book(db, False, quietly))
        tracks = game.view(all_tracks)
    found = read("".join(write(book)))
    passages = [passage for chapter in book.chapters for passage in chapter.passages]
    assert [scene.title for scene in found.scenes] == [chapter.title for chapter in book.chapters]
    for part in ("goal", "fixed", "next"):
        back = [(unmarked(e.text), e.retconned) for e in entries(found) if e.part == part]
        was = [p for p in passages if p.part == Part[part.upper()]]
        assert back == [(" ".join(text_of(p.text).split()), p.retconned is not None) for p in was]
    assert [
        (unmarked(e.text), e.answer, unmarked(e.reading), e.record)
        for e in entries(found)
        if e.kind == "ask"
    ] == [
        (text_of(p.text), p.answer, text_of(p.reading), p.record)
        for p in passages
        if p.kind == "ask"
    ]
    assert {t.name: t.status for t in found.threads.values()} == {
        t.name: t.status for t in book.threads
    }
    assert {(e.name, e.kind) for e in book.cast} <= {
        (e.name, e.kind) for e in found.elements.values()
    }
    assert {s.name: (s.hp, s.max_hp, s.stats, s.gear) for s in found.heroes.values()} == {
        h.name: (h.hp, h.max_hp, h.stats, dict(h.counts)) for h in book.heroes
    }
    assert [(c.name, c.value, c.size) for c in found.counters.values()] == [
        (c.name, c.value, c.size) for c in book.counters
    ]
    assert [(t.name, t.rank, t.ticks) for t in found.tracks.values() if t.rank] == [
        (t.name, t.rank, t.ticks) for t in tracks
    ]


def test_a_fact_after_an_answer_stays_a_fact_with_its_own_symbols(game):
    play(game, "Is it shut? [1,1]", "! the sign says => [N:Bob] d: 6")
    asked, fact = entries(read(exported(game.path, "lonelog")))
    assert (asked.reading, fact.part, fact.text) == ("", "fixed", "the sign says => [N:Bob] d: 6")


def test_an_earlier_export_says_how_its_facts_were_told_from_readings():
    found = read(
        "---\nruleset: Solus\ntools: soloterm\n---\n### S1\n```\n? Is it shut? (Even)\n"
        "-> Yes (d6=5)\n=> barred\nd: d20=8 ≤ 12 -> Success\n=> the bar is oak\n```"
    )
    asked, roll, fact = entries(found)
    assert (asked.reading, roll.outcomes, fact.part) == ("barred", ("success",), "fixed")
    assert "earlier soloterm" in found.remarks[0]


def test_a_fight_is_a_combat_block_and_comes_back_as_a_fight(game):
    play(game, "/set fights old-school", "/hero Tam hp:60 ac:5", "/foe Docker hp:50 ac:5")
    play(game, "/fight [6,1]", "/attack", "/endfight")
    text = exported(game.path, "lonelog")
    assert "[COMBAT]\n" in text
    assert "\nRd1\n" in text
    assert "\n@ Tam attacks Docker\nd: " in text
    assert "\n[F:Docker|HP " in text
    (fight,) = [entry for entry in entries(read(text)) if entry.kind == "fight"]
    assert fight.text.startswith("The fight breaks off")
    assert "Tam attacks Docker · " in fight.detail


def test_rooms_and_gear_are_written_as_the_add_ons_have_them(tmp_path):
    text = exported(Path(shutil.copy(FORMATS / "2.solo", tmp_path)), "lonelog")
    assert "[DUNGEON STATUS]\n[R:1|visited|Mat room|exits " in text
    assert "[Inv:rope|1|carried by Kaede]" in text


def test_aliases_and_conditions_come_back(game):
    play(game, "/hero Tam hp:6", "/condition Tam poisoned", "/alias Tam the Red")
    play(game, "I meet @Miller.", "/alias Miller Tom, the elder")
    found = read(exported(game.path, "lonelog"))
    assert [condition.name for condition in found.heroes["tam"].conditions] == ["poisoned"]
    assert {key: element.aliases for key, element in found.elements.items()} == {
        "miller": ["Tom, the elder"],
        "tam": ["the Red"],
    }
