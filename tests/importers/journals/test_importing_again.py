"""A journal that was changed or extended is imported again."""

import random
import re

import pytest

from soloterm.archive.check import verify
from tests.support.playing import play, story_rows

DOCKS = "S1 *Docks*\n? Is anyone inside?\n-> Yes\n"
STATE = (
    "S1 *Docks*\n@ Look\n=> [Thread:Find sister|Open] [Clock:Tide 1/6] [PC:Ann|HP 8|gear:rope]\n"
)
LATER = "=> [Thread:Find sister|Closed] [Clock:Tide 3/6] [PC:Ann|HP-3|gear:lamp]\n"


@pytest.fixture
def bring(game, tmp_path):
    def bring(text, reader="lonelog"):
        (tmp_path / "y.md").write_text(text, encoding="utf-8")
        return game.play(f"/import {tmp_path / 'y.md'} as:{reader}").text

    return bring


def rows(game):
    return game.view(story_rows)


def story(game):
    held = rows(game)
    entries = sorted(held["entry"], key=lambda row: row["position"])
    return [
        (scene["title"], [entry["text"] for entry in entries if entry["scene"] == scene["number"]])
        for scene in held["scene"]
    ]


@pytest.mark.parametrize(
    "before", [DOCKS, "S1\ntbl: Kin d6=3 -> Girl\n", "S1\nd: d6=2 -> Fail\n=> I fall.\n"]
)
def test_a_reading_that_is_added_or_reworded_arrives(game, bring, before):
    bring(before)
    bring(before.replace("=> I fall.\n", "") + "=> My sister, alive.\n")
    assert [entry["reading"] for entry in rows(game)["entry"]] == ["My sister, alive."]
    assert "My sister" in game.play("/find sister").text


def test_a_scene_stays_one_and_keeps_what_the_player_wrote(game, bring):
    bring("# Ford\nI cross the cold river.\n\nI meet [[Mara]] there.", "notes")
    play(game, "My own line.")
    said = bring("# Ford\nI cross the warm river.\n\nRain.\n\nI meet [[Tam]] there.", "notes")
    assert "is now “I cross the warm river.”" in said
    lines = ["I cross the warm river.", "Rain.", "I meet @Tam there.", "My own line."]
    assert story(game) == [("Ford", lines)]
    assert [link["key"] for link in rows(game)["link"]] == ["tam"]
    game.play("/undo")
    assert story(game)[0][1] == ["I cross the cold river.", "I meet @Mara there.", "My own line."]
    verify(game.path)


def test_an_entry_that_both_changed_is_kept_twice(game, bring):
    bring("S1\n=> The gate is shut at night.")
    play(game, "/retcon gate")
    assert "both versions" in bring("S1\n=> The gate is shut at dusk.")
    assert len(story(game)[0][1]) == 2


def test_a_renamed_or_divided_scene_is_not_doubled(game, bring):
    bring("# Ford\nOne.\n\nTwo.\n\nThree.", "notes")
    bring("# Weir\nOne.\n\nTwo.\n\n# Bank\nThree.", "notes")
    assert story(game) == [("Weir", ["One.", "Two."]), ("Bank", ["Three."])]


def test_a_file_that_is_used_afresh_takes_nothing_away(game, bring):
    bring("# Today\nI cross the river.", "notes")
    assert "no longer has 1 entry" in bring("# Today\nWolves howl all night.", "notes")
    assert story(game) == [("Today", ["I cross the river.", "Wolves howl all night."])]


def test_what_the_file_changed_applies(game, bring):
    bring(STATE + "[N:Bob|mood:calm]\n")
    said = bring(STATE + LATER + "[N:Bob|mood:angry]\n")
    assert "Find sister, status: active → resolved" in said
    held = rows(game)
    assert (held["thread"][0]["status"], held["counter"][0]["value"]) == ("resolved", 3)
    assert [field["value"] for field in held["elementfield"]] == ["angry"]
    sheet = game.play("/sheet Ann").text
    assert ("5/8" in sheet, "lamp" in sheet, "rope" in sheet) == (True, True, False)


def test_what_the_player_changed_too_stays_and_is_said(game, bring):
    bring(STATE)
    play(game, "/count Tide +1", "/damage Ann 1")
    said = bring(STATE + LATER)
    assert "the file now says 3/6, but it stays 2/6" in said
    assert "the file now says 5/8, but it stays 7/8" in said
    held = rows(game)
    assert (held["thread"][0]["status"], held["counter"][0]["value"]) == ("resolved", 2)
    assert "is new" in bring(STATE + LATER)


def test_a_vow_follows_the_file(game, bring):
    log = "S1\n@ Swear\n[Track:Ann 2/10|dangerous|vow]\n"
    bring(log)
    bring(log + "[Track:Ann 4/10]\n")
    assert [track["ticks"] for track in rows(game)["track"]] == [16]


LINES = {
    "lonelog": [
        *("S2 *W*", "S3 *Docks*", "? W?", "-> Yes", "=> W W.", "tbl: W d6=3 -> W", "@ W", "W W."),
        *("d: d6=2 -> Fail", "(note: W)", "(goal: W)", "", "@ Attack", "[N:Bob|W]"),
        *("[Thread:W|Open]", "[PC:Ann|gear:W]"),
    ],
    "notes": ["# W", "## W", "# Ford", "W W W.", "W? Yes, W", "- W", "", "", "[[W]] waves."],
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("reader", LINES)
def test_every_new_word_arrives_and_then_nothing_changes(game, bring, reader, seed):
    chance, numbers = random.Random(seed), iter(range(1000, 9999))

    def fresh(text, pattern="W", count=0):
        return re.sub(pattern, lambda _: f"w{next(numbers)}", text, count=count)

    lines = [fresh(chance.choice(LINES[reader])) for _ in range(12)]
    for turn in range(5):
        text = "\n".join(["Start.", "", *lines])
        bring(text, reader)
        held = rows(game)
        told = {table: held[table] for table in held if table not in ("importedjournal", "edit")}
        assert set(re.findall(r"w\d{4}", text)) <= set(re.findall(r"w\d{4}", str(told)))
        assert "is new" in bring(text, reader)
        assert rows(game) == held
        if turn and chance.random() < 0.3:
            game.play("/undo")
        play(game, f"Mine {turn}.")
        for _ in range(3):
            at = chance.randrange(len(lines))
            new = [fresh(chance.choice(LINES[reader]))]
            lines[at : at + 1] = chance.choice(
                [[], [fresh(lines[at], r"w\d+", 1)], [lines[at], *new]]
            )
            lines.append(fresh(chance.choice(LINES[reader])))
    assert "Mine 4." in str(story(game))
    verify(game.path)


def test_a_lesser_heading_stays_in_its_session(game, bring):
    bring("# Session 1 - Arrival\nWe land.\n## Loot\nA key.\n## Scene 2\nRain.", "notes")
    assert story(game) == [
        ("Session 1 - Arrival", ["We land.", "Loot", "A key."]),
        ("Scene 2", ["Rain."]),
    ]


GATE = "### S1 *Gate*\n@ Force it\nd: d6=2 -> Fail\n=> It holds.\n\nRain falls on us.\n"
HALL = "### S2 *Hall*\n@ Listen\n"


@pytest.mark.parametrize("rest", [HALL, ""])
def test_a_scene_is_known_by_its_id(game, bring, rest):
    bring(GATE + rest)
    changed = GATE.replace("Gate", "Iron Gate").replace("2 -> Fail", "5 -> Success")
    bring(changed.replace("Rain falls on us.", "") + rest)
    assert [title for title, _ in story(game)] == ["Iron Gate", "Hall"][: 1 + bool(rest)]
    assert [row["answer"] for row in rows(game)["entry"] if row["answer"]] == ["Success"]


def test_a_new_log_in_the_same_file_is_a_new_scene(game, bring):
    bring(GATE)
    bring(HALL.replace("S2", "S1"))
    assert [title for title, _ in story(game)] == ["Gate", "Hall"]


def test_a_scene_is_known_by_its_place(game, bring):
    text = "# Ford\nOne.\n\n# {}\n\n# Bank\nThree."
    bring(text.format("Mill\nThe wheel turns."), "notes")
    bring(text.format("Weir\nThe wheel turned."), "notes")
    assert story(game)[1:] == [("Weir", ["The wheel turned."]), ("Bank", ["Three."])]


@pytest.mark.parametrize(("cut", "what"), [("Rain falls on us.", "1 entry"), (HALL, "1 scene")])
def test_a_deletion_alone_says_that_the_lines_stay(game, bring, cut, what):
    bring(GATE + HALL)
    said = bring((GATE + HALL).replace(cut, ""))
    assert f"no longer has {what}" in said
    assert "stays in the campaign" in said


MARA = '---\nage: 34\nally: "[[Tam]]"\n---\nA smuggler who runs salt past the reeve.'


@pytest.fixture
def vault(game, tmp_path):
    def vault(notes, link="Mara Voss", options=""):
        for old in (tmp_path / "vault").rglob("*.md"):
            old.unlink()
        tam = f'---\nowes: "[[{link}]]"\n---\nA boy.'
        for name, text in {"Sessions/One": f"I meet [[{link}]].", "NPCs/Tam": tam, **notes}.items():
            path = tmp_path / "vault" / f"{name}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return game.play(f"/import {tmp_path / 'vault'} {options}").text

    return vault


def names(game, table="element"):
    return sorted(row["name"] for row in rows(game)[table])


@pytest.mark.parametrize("link", ["Mara Vane", "Mara Voss"])
def test_a_renamed_note_is_the_same_element(game, vault, link):
    vault({"NPCs/Mara Voss": MARA})
    renamed = {"NPCs/Mara Vane": MARA.replace("34", "35").replace("salt", "silk")}
    assert "Mara Voss is renamed to Mara Vane" in vault(renamed, link, "preview:yes")
    assert names(game) == ["Mara Voss", "Tam"]
    vault(renamed, link)
    held = rows(game)
    assert (names(game), names(game, "alias")) == (["Mara Vane", "Tam"], ["Mara Voss"])
    assert [field["value"] for field in held["elementfield"] if field["key"] == "age"] == ["35"]
    assert len(held["relation"]) == 2
    assert "is new" in vault(renamed, link)
    game.play("/undo")
    assert names(game) == ["Mara Voss", "Tam"]
    verify(game.path)


def test_a_renamed_note_is_the_same_thread(game, vault):
    vault({"Quests/Salt": "Find who stole the salt."})
    vault({"Quests/The thief": "Find who stole the salt."})
    assert names(game, "thread") == ["The thief"]


def test_a_different_note_is_another_element(game, vault):
    vault({"NPCs/Mara Voss": MARA})
    said = vault({"NPCs/Jon Voss": MARA.split("A sm")[0] + "Her brother, a priest."}, "Jon Voss")
    assert names(game) == ["Jon Voss", "Mara Voss", "Tam"]
    assert "no longer has the notes on 1 element" in said


def test_an_alias_that_is_refused_is_given_its_one_cause(game, vault):
    play(game, "@Gull waves.")
    said = vault({"NPCs/Mara Voss": "---\naliases: [Gull]\n---\nA smuggler."})
    assert "that name already belongs to Gull." in said
