"""From what a reader has found to a campaign, whatever the reader."""

import copy
import re

import pytest

from soloterm.archive.check import verify
from soloterm.importers.journal_writing import importing
from soloterm.importers.journals.found import (
    KEPT_SCENE,
    FoundCounter,
    FoundElement,
    FoundEntry,
    FoundJournal,
    FoundScene,
    FoundThread,
    FoundTrack,
)
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Face
from soloterm.rules.names import name_key
from soloterm.rules.text import MAX_NAME, MAX_TEXT
from tests.support.playing import story_rows


def keyed(*items):
    return {name_key(item.name): item for item in items}


def rows(game):
    return game.view(story_rows)


def saga():
    asked = FoundEntry("Is the ferry sound?", "oracle", "ask", "even · 5", "Yes", outcomes=("yes",))
    asked.faces = (Face(5, "d6"),)
    entries = [
        FoundEntry('We meet @"Hanne Voss" and @Pike.'),
        asked,
        FoundEntry("The ferry belongs to @Hanne.", "fixed"),
        FoundEntry("The river is dry.", "fixed", retconned=True),
    ]
    hanne = FoundElement("Hanne Voss", aliases=["the Heron"], fields={"Home Port": "Gullwick"})
    hanne.notes, hanne.relations = "Tall.\nOwes money.", [("trusts", "Kira")]
    return FoundJournal(
        "a test",
        title="The Ferry",
        rules="ironsworn",
        scenes=[
            FoundScene("The landing", "2024-03-09", entries),
            FoundScene("Midstream", entries=[FoundEntry("Fog comes down.")]),
        ],
        elements=keyed(hanne),
        threads=keyed(FoundThread("Cross the river", notes="Before winter.")),
        heroes=keyed(Sheet("Kira", stats={"edge": 3, "health": 2})),
        tracks=keyed(
            FoundTrack("Find my brother", "vow", "dangerous", 8),
            FoundTrack("Kira quests", "quests_legacy", ticks=45, hero="Kira"),
        ),
        counters=keyed(FoundCounter("Flood", 2, 6)),
    )


@pytest.fixture
def bring_in(game, tmp_path, monkeypatch):
    def play(found, options=""):
        (tmp_path / "notes.md").write_text("Words.")
        monkeypatch.setattr(importing, "read_journal", lambda *_: copy.deepcopy(found))
        return game.play(f"/import {tmp_path / 'notes.md'} as:journal {options}")

    return play


def test_the_campaign_knows_the_world_and_plays_on(game, bring_in):
    said = bring_in(saga()).text
    assert "2 scenes, 5 entries, 1 answer or roll, 2 facts, 1 hero" in said
    assert "need a Datasworn file" in said
    verify(game.path)
    held = rows(game)
    assert [(s["day"], s["ended"]) for s in held["scene"]] == [
        ("2024-03-09", True),
        ("", False),
    ]
    assert [entry["retconned"] for entry in held["entry"]] == [None, None, None, 1, None]
    assert len(held["link"]) == 3
    assert not held["changeline"]
    assert [(t["ticks"], t["cleared"]) for t in held["track"]] == [(8, 0), (5, 1)]
    about = game.play("/about the Heron").text
    for known in ("Gullwick", "Owes money", "trusts", "The ferry belongs"):
        assert known in about
    assert "Fog comes down" in game.play("/find fog").text
    assert "The ferry belongs" in game.play("Does the ferry belong to Hanne?").related[0]
    assert "4 boxes" in game.play("/mark Find my brother").text
    assert "2/5" in game.play("/sheet Kira").text
    assert "3/6" in game.play("/count Flood +1").text


def test_it_is_one_undo_step_and_a_preview_is_none(game, bring_in):
    def story():
        return {table: held for table, held in rows(game).items() if table != "edit"}

    before = story()
    assert "Nothing is written yet" in bring_in(saga(), "preview:yes").text
    assert story() == before
    bring_in(saga())
    after = story()
    game.play("/undo")
    assert story() == before
    game.play("/redo")
    assert story() == after


def test_a_story_that_is_there_stays_as_it_is(game, bring_in):
    lines = ["My own start.", "/hero Kira edge:1", "/clock Flood 4"]
    for line in [*lines, "/element Hanne Voss kind:person home-port:Ness"]:
        game.play(line)
    said = bring_in(saga()).text
    assert "Its scenes follow scene 1" in said
    assert "/set rules ironsworn" in said
    held = rows(game)
    assert [scene["title"] for scene in held["scene"]] == [
        "",
        KEPT_SCENE,
        "The landing",
        "Midstream",
    ]
    assert {"Test", "one-page"} <= {setting["value"] for setting in held["setting"]}
    assert [(c["value"], c["size"]) for c in held["counter"]] == [(0, 4)]
    assert '"edge":1' in held["hero"][0]["sheet"]
    about = game.play("/about Hanne").text
    for kept in ("person", "Ness", "Gullwick"):
        assert kept in about
    assert "is new" in bring_in(saga()).text
    assert rows(game) == held


def test_a_second_import_is_noticed_after_playing_on(game, bring_in):
    bring_in(saga())
    for line in ("On we go.", "/mark Find my brother", "/count Flood +1", "/hero Kira edge:2"):
        game.play(line)
    held = rows(game)
    assert "is new" in bring_in(saga()).text
    assert rows(game) == held


def test_a_journal_that_has_grown_adds_only_the_new(game, bring_in):
    bring_in(saga())
    grown = saga()
    grown.scenes[-1].entries += [FoundEntry("A bell rings."), FoundEntry("Nobody answers.")]
    assert "has 2 scenes of it already" in bring_in(grown).text
    texts = [entry["text"] for entry in rows(game)["entry"]]
    assert texts[4:] == ["Fog comes down.", "A bell rings.", "Nobody answers."]


def test_no_word_is_lost_at_any_limit(game, bring_in):
    made = []

    def words(count=1):
        made.extend(f"w{len(made):06}" for _ in range(count))
        return " ".join(made[-count:])

    big = FoundElement(words(40), kind=words(9), notes=words(14_000))
    big.aliases = [*(words() for _ in range(25)), "Taken"]
    big.fields = {words(): words() for _ in range(55)} | {words(9): words(), "9": words(40)}
    big.relations = [(words(20), "Taken"), (words(), words())]
    sheet = Sheet(words(), stats={"level": words()} | {words(): 1 for _ in range(70)})
    found = FoundJournal(
        "a test",
        scenes=[FoundScene(words(40), entries=[FoundEntry(words(30_000))])],
        elements=keyed(big, FoundElement("Taken")),
        threads=keyed(FoundThread(words(40))),
        heroes=keyed(sheet, *(Sheet(words(), stats={words(): 1}) for _ in range(101))),
        tracks=keyed(
            FoundTrack(words(), rank=words()),
            *(FoundTrack(words(), rank="epic") for _ in range(102)),
        ),
        counters=keyed(FoundCounter(words(), 1, 500), *(FoundCounter(words()) for _ in range(102))),
    )
    assert "remarks" in bring_in(found).text
    verify(game.path)
    held = rows(game)
    assert set(made) <= set(re.findall(r"w\d{6}", str(held)))
    assert max(len(entry["text"]) for entry in held["entry"]) <= MAX_TEXT
    assert max(len(row["name"]) for row in held["element"] + held["thread"]) <= MAX_NAME
    sizes = [len(held[table]) for table in ("hero", "counter", "track", "alias", "elementfield")]
    assert sizes == [100, 100, 100, 20, 50]
