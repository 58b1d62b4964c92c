"""Journals that are easily taken for something else, and what each really says."""

import os
from pathlib import Path

import pytest

from soloterm.content.front_matter import BadFrontMatter, split_front_matter
from soloterm.features.ironsworn.records import TruthRecord
from soloterm.game import Game
from soloterm.importers.journals.formats import read_journal
from soloterm.importers.journals.notes import Notes, note_from, read_notes
from soloterm.rules.errors import Ambiguous, Refusal
from tests.support.exporting import run
from tests.support.playing import story_rows
from tests.support.screen import SMALL, on_screen

SAMPLES = Path(__file__).parent / "misread"
FIGHT = "### S1 *Fight*\n@ Attack\nd: d6=2 -> Miss\n"


def sample(name, campaign=""):
    return read_journal(read_notes(SAMPLES / name, campaign=campaign))


def read(files, read_as="notes"):
    files = {"Session 1.md": files} if isinstance(files, str) else files
    notes = Notes("vault", [note_from(text, path) for path, text in files.items()])
    return read_journal(notes, read_as)


def entries(found):
    return [entry for scene in found.scenes for entry in scene.entries]


def texts(found):
    return [entry.text for entry in entries(found)]


def kinds(found):
    return {element.name: element.kind for element in found.elements.values()}


def remarked(found, words):
    return any(words in remark for remark in found.remarks)


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_a_person_and_a_place_of_one_name_are_two():
    found = sample("same-name")
    assert kinds(found) == {"Rowan": "npc", "Rowan (place)": "place"}
    assert texts(found) == ['We reached @"Rowan (place)" and met the keeper.']
    assert kinds(read("[N:Rowan] [L:Rowan]", "lonelog")) == kinds(found)


def test_namesakes_are_set_apart_but_a_hero_and_their_sheet_are_one():
    names = ["NPCs/Fen/Guard", "NPCs/Mill/Guard", "NPCs/Tam", "Tam character sheet"]
    names += ["Places/Tam", "Quests/A/Escape", "Quests/B/Escape"]
    found = read({f"{name}.md": "Words." for name in names})
    assert set(kinds(found)) == {"Guard", "Guard (Mill)", "Tam", "Tam (place)"}
    assert (list(found.heroes), list(found.threads)) == (["tam"], ["escape", "escape (b)"])


def test_a_websites_notes_go_by_their_titles():
    found = sample("site-vault")
    assert [scene.title for scene in found.scenes] == ["The Toll House", "The Causeway"]
    assert texts(found)[0] == "I met @Edda at dusk."
    assert kinds(found) == {"Edda Marsh": "npc"}
    assert remarked(found, "LICENSE.txt")


def test_purses_and_groups_are_counted():
    found = sample("lonelog-purses.md")
    assert [hero.stats["gold"] for hero in found.heroes.values()] == [40, 10]
    assert {e.name: e.fields["count"] for e in found.elements.values()} == {
        "Bandits": "4",
        "Wolves": "3",
    }
    assert [e.outcomes for e in entries(found) if e.answer == "Weak no"] == [("no",)]
    found = read("[Wealth:Guild\\|Gold 5] [Wealth:Silver|7] [N:Rats x2] [N:Rats|x+1]", "lonelog")
    assert {c.name: c.value for c in found.counters.values()} == {"Guild Gold": 5, "Silver": 7}
    assert found.elements["rats"].fields == {"count": "3"}


def test_a_slot_is_no_gear():
    assert sample("lonelog-slots.md").heroes["orla"].gear == {"Candle": 5, "Chalk": 4}
    log = "[PC:Orla] [Inv:Belt 1|Dart×2] [Inv:Belt 2|Dart×3] [Inv:Key 1|rusty] [Inv:Slot 4|Rope]"
    found = read(f"{log} [Inv:Slot 4|empty]", "lonelog")
    assert found.heroes["orla"].gear == {"Dart": 5, "Key 1": 1}


def test_translated_tags_are_read_and_unknown_ones_are_counted():
    found = sample("lonelog-french.md")
    assert (found.heroes["maëlle"].hp, list(found.threads)) == (7, ["traverser le marais"])
    assert [(c.name, c.value, c.size) for c in found.counters.values()] == [("Crue", 2, 6)]
    found = read("[Fil\xa0:Fuir|Fermé] [Sort:Feu]\n[Sort:Eau] [p: 12]", "lonelog")
    assert (found.threads["fuir"].status, found.elements) == ("resolved", {})
    assert remarked(found, "2 [Sort:] tags, from Session 1.md line 1")


def test_stray_notes_keep_out_of_the_way():
    found = sample("stray-notes")
    assert found.scenes[-1].title == "Session 2"
    assert kinds(found)["Equipment"] == "note"
    (fact,) = found.scenes[0].entries
    assert (fact.part, fact.text) == ("fixed", "Iron: Iron is rare here.")
    assert fact.record == TruthRecord("truth:classic/iron")
    assert "lat:" not in " ".join(texts(found))
    assert remarked(found, "1 leaflet block")


@pytest.mark.parametrize("name", ["World.md", "Journals/Session 0.md"])
def test_a_truth_block_settles_its_truth(name):
    block = "## Exodus\n```iron-vault-truth\ntruth:starforged/exodus\ninserted\n```\n"
    found = read({name: f"{block}We fled.\n\nIt was long ago."}, "iron-vault")
    assert [(e.text, e.record) for e in entries(found)] == [
        ("Exodus: We fled.", TruthRecord("truth:starforged/exodus")),
        ("It was long ago.", None),
    ]


def test_a_completed_clock_is_over():
    found = sample("finished-clock")
    assert (found.counters, found.elements["the dyke breaks"].status) == ({}, "resolved")
    assert not read("[Clock:Flood 2/6] [Clock:Flood|closed]", "lonelog").counters


def test_impacts_lower_the_most_momentum():
    oda = sample("impacts-max").heroes["oda"]
    assert (oda.stats["momentum"], oda.meters["momentum"].most) == (7, 8)


def test_one_campaign_of_a_vault_comes_with_the_notes_that_it_links_to():
    with pytest.raises(Ambiguous) as asked:
        sample("shared-world")
    assert [choice.option for choice in asked.value.choices] == ["campaign:A", "campaign:B"]
    for found in (sample("shared-world", "b"), sample("shared-world/Campaign B")):
        assert (found.title, len(found.scenes)) == ("B", 1)
        assert kinds(found) == {"Eel Quay": "place"}
    with pytest.raises(Ambiguous, match="No campaign is called “C”"):
        sample("shared-world", "C")
    with pytest.raises(Refusal, match="no campaign to choose"):
        sample("same-name", "A")


def test_a_shared_note_that_only_mechanics_name_comes_too(tmp_path):
    for name in ("A", "B"):
        saved(tmp_path / name / f"{name}.md", "---\niron-vault-kind: campaign\n---\n")
    saved(tmp_path / "A/One.md", "`iv-entity-create:Settlement|Reck|Places/Reck.md`")
    saved(tmp_path / "Places/Reck.md", "Cold.")
    assert read_journal(read_notes(tmp_path, campaign="A")).elements["reck"].notes == "Cold."


def test_a_script_is_told_how_to_choose_a_campaign(tmp_path):
    making = ("new", tmp_path / "a.solo", "--from", SAMPLES / "shared-world")
    assert "--campaign A" in run(*making).stderr
    assert "Eel Quay" in run(*making, "--campaign", "A").stdout


async def test_the_screen_asks_which_campaign(game):
    async with on_screen(game, SMALL) as player:
        await player.play(f"/import {SAMPLES / 'shared-world'}")
        await player.wait_for("Which campaign")
        await player.press("down", "enter")
        await player.wait_for("Nothing is written yet")
        await player.press("enter")
        await player.wait_for("/undo takes it all back")


def test_lines_that_repeat_earlier_ones_come_in(game, tmp_path):
    def after_importing(name, text):
        game.play(f"/import {saved(tmp_path / name, text)} as:lonelog")
        return len(game.view(story_rows)["entry"])

    again = FIGHT.partition("\n")[2]
    assert after_importing("a.md", FIGHT) == 2
    assert after_importing("a.md", FIGHT + again) == 4
    assert after_importing("a.md", FIGHT + again) == 4
    assert after_importing("b.md", f"{FIGHT}@ Run") == 7
    assert after_importing("a.md", FIGHT + again + FIGHT) == 9


def test_a_renamed_copy_adds_only_what_is_new(game, tmp_path):
    log = FIGHT + "".join(f"@ Step {number}\n" for number in range(5))
    game.play(f"/import {saved(tmp_path / 'a.md', log)}")
    game.play(f"/import {saved(tmp_path / 'copy.md', f'{log}@ Attack')}")
    assert len(game.view(story_rows)["entry"]) == 8


@pytest.mark.skipif(os.name == "nt", reason="a link needs special rights on Windows")
def test_a_link_to_a_note_does_not_bring_it_twice(tmp_path):
    (tmp_path / "latest.md").symlink_to(saved(tmp_path / "Session 1.md", "Rain."))
    assert [note.name for note in read_notes(tmp_path).notes] == ["Session 1"]


def test_files_that_are_not_read_are_counted(tmp_path):
    for name in ("Session 1.md", "Session 2.docx", "old/Session 0.DOCX", ".DS_Store"):
        saved(tmp_path / name, "Rain.")
    saved(tmp_path / "Session 3.md", "---\nmood: [\n---\nSun.")
    found = read_journal(read_notes(tmp_path))
    assert found.remarks[0].startswith("Passed over 2 .docx files: Session 2.docx, Session 0.DOCX")
    assert found.remarks[1].startswith("Session 3.md, line 2: the front matter is not valid")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Play [[theme.flac]].", ["Play theme.flac."]),
        ("![[map.png|300]] ![a mill|30x20](m.jpg)", ["(map.png) a mill (m.jpg)"]),
        ("Rain %%ask [[Tom]]%% falls. ^a1b2", ["Rain falls."]),
        ("Rain.\n%%\n# Plans\n\n```\nx\n```\n%%\nSun.<!-- or not -->", ["Rain.", "Sun."]),
        ("`%%a%%` 2^8\n```\n%%b%% ^c\n```", ["`%%a%%` 2^8", "%%b%% ^c"]),
        ("---\ntags: [session]\nmood: grim\n---\nRain.", ["mood: grim", "Rain."]),
        (
            "> [!tip]- The key\n> It is lost.\n> > [!note]\n> > Or not.",
            ["The key\nIt is lost.", "Note\nOr not."],
        ),
        ("Rain.\n\n    # no heading\n\nSun.", ["Rain.", "# no heading", "Sun."]),
        ("- Rain\n  ~~~\n  Home?\n  -> Yes\n  ~~~", ["Rain", "Home?\n-> Yes"]),
        ("---\nmood:\xa0grim\n---\n\x1b[32mRain.\x1b[0m", ["mood: grim", "Rain."]),
        ("Is he home?\xa0Yes.", ["Is he home?"]),
    ],
)
def test_a_note_reads_as_obsidian_shows_it(written, shown):
    found = read(written)
    assert (texts(found), kinds(found), len(found.scenes)) == (shown, {}, 1)
    assert remarked(found, "comment") == ("Rain" in written and "%%" in written)


def test_a_log_has_the_blocks_of_any_markdown():
    log = "The weir\n--------\n> ```\n> ? Deep?\n> -> Yes\n> # eels\n> ```\n## The bank ##\n@ Dry"
    found = read(log, "lonelog")
    assert [scene.title for scene in found.scenes] == ["The weir", "The bank"]
    assert [(e.kind, e.text) for e in found.scenes[0].entries] == [
        ("ask", "Deep?"),
        ("text", "# eels"),
    ]


@pytest.mark.parametrize(
    ("read_as", "written", "days"),
    [
        ("notes", "## Session 3 May 2024\nRain.\n## 9\xa0May 2024\nSun.", ["", "2024-05-09"]),
        ("notes", "## 2024-03-09\nRain.\n### 01/02/2024\nSun.", ["2024-03-09", ""]),
        (
            "notes",
            "---\ncreated: 2024-03-09\n---\n# Session 1\nA\n# Session 2\nB",
            ["2024-03-09", ""],
        ),
        (
            "lonelog",
            "## Session 1\n*Date: 9 March 2024*\n@ A\n## Session 2\n@ B",
            ["2024-03-09", ""],
        ),
    ],
)
def test_no_date_is_invented(read_as, written, days):
    assert [scene.day for scene in read(written, read_as).scenes] == days


def test_undated_scenes_stay_undated_in_the_campaign(tmp_path):
    source = saved(tmp_path / "d.md", "## Before\nA.\n## 2024-03-09\nB.\n## After\nC.")
    run("new", tmp_path / "a.solo", "--from", source)
    with Game.open(tmp_path / "a.solo") as game:
        assert [e["day"] for e in game.view(story_rows)["entry"]] == ["", "2024-03-09", ""]
        assert "undated" in game.play("/overview").text


@pytest.mark.parametrize(
    ("node", "line"),
    [
        ('- "Is it far?" { oracle "Likely" 80 "No"; }', ("Is it far?", "likely · 80", "No")),
        ('- "Who?" { oracle "Role" 8 "Spy"; }', ("Who?", "Role · 1d100 · 8", "Spy")),
        ('die-roll "Damage" 4', ("Damage", "", "4")),
    ],
)
def test_a_question_stays_with_its_answer(node, line):
    found = read(f"```iron-vault-mechanics\n{node}\n```", "iron-vault")
    assert [(e.text, e.working, e.answer) for e in entries(found)] == [line]


def test_only_properties_are_front_matter():
    assert split_front_matter("---\na: 1\n---\nRain.") == ({"a": "1"}, "Rain.", 4)
    for text in ("---\nRain falls.\n---\nSun.", "---\n# Rain\n---\n", "---\n| a |\n|---|\n---\n"):
        assert split_front_matter(text) == ({}, text, 1)
    with pytest.raises(BadFrontMatter, match="alias"):
        split_front_matter("---\na: &x 1\nb: *x\n---\n")
