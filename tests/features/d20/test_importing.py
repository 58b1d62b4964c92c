"""/import, a paste and /lookup under the d20 rules."""

import json

import pytest

from soloterm.features.d20 import models
from soloterm.features.d20.importers.reading import read_path
from soloterm.features.d20.shapes import Monster, Spell
from tests.features.d20.test_reading import BITE, DATABASE, MARKDOWN, OF_2024, SHEET, YAML
from tests.support.playing import play, refused
from tests.support.samples import sample


@pytest.fixture
def game(game):
    game.play("/set rules d20")
    return game


def eel(game):
    return game.view(lambda db: models.find(db, Monster, "fen eel", keep_copy=False))


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def test_a_pasted_stat_block_is_previewed_and_goes_into_the_library(game):
    assert game.preview(OF_2024).text == "Import Fen Eel"
    assert eel(game) is None
    reply = game.play(OF_2024)
    assert "AC 13 · 45 HP · CR 2 · Multiattack, Bite, Spray" in reply.text
    assert reply.offers[0].line == '/foe "Fen Eel"'
    game.play("/library fen eel forget:yes")
    assert eel(game) is None


def test_a_pasted_stat_block_can_be_written_as_story_instead(game):
    call = game.understand(game.preview(OF_2024).other_reading)
    assert (call.name, call.values["text"]) == ("write", OF_2024.strip())


def test_pasted_story_stays_story(game):
    assert game.understand("We rest.\nMira has 3 hit points, and that is rare.").name == "write"


def test_a_folder_reports_what_was_not_read(game, tmp_path):
    files = {
        "beasts/eel.md": MARKDOWN.replace("**Challenge** 2 (450 XP)", ""),
        "beasts/bog.yaml": YAML.replace("Fen", "Bog") + "mana: 4\n",
        "beasts/mud.json": json.dumps({**DATABASE, "name": "Mud Eel"}),
        "beasts/torn.json": json.dumps(DATABASE)[:200],
    }
    text = game.play(f"/import {written(tmp_path, files) / 'beasts'}").text
    assert "Imported 3 monsters" in text
    assert "eel.md, line 1: Fen Eel was read without challenge rating." in text
    assert "Bog Eel was read without “mana”." in text
    assert "torn.json, line 1: this is not valid JSON" in text


def test_a_monster_does_not_use_an_attack_for_the_prone_on_a_hero_who_stands(game):
    crush = "Crush. Melee Weapon Attack: +5 to hit, reach 5 ft., one prone creature. Hit: 90 (20d8)"
    game.play(OF_2024.partition("Multiattack")[0] + f"Bite. {BITE}\n{crush} bludgeoning damage.")
    play(game, "/hero Tam hp:500 ac:10", "/foe fen eel style:brute", "/fight [20,1]")
    moves = "".join(game.play("/next").text for _ in range(8))
    assert "Bite" in moves
    assert "Crush" not in moves
    assert eel(game).actions[1].against == ("prone",)


def test_the_whole_srd_is_read():
    content = read_path(sample("5e"))
    monsters = [each for each in content.things.values() if isinstance(each, Monster)]
    actions = [action for monster in monsters for action in monster.actions]
    assert (len(monsters), sum(kind is Spell for kind, _ in content.things)) == (334, 319)
    assert content.partly_read == content.left_out == []
    assert sum(action.plays_in_full for action in actions) > 0.6 * len(actions)
    assert all(action.is_played or action.text in action.unplayed for action in actions)


def test_a_preview_keeps_nothing(game, tmp_path):
    path = written(tmp_path, {"eel.md": MARKDOWN}) / "eel.md"
    assert "Would import Fen Eel" in game.play(f"/import {path} preview:yes").text
    assert eel(game) is None


def test_a_story_with_a_stat_block_in_it_is_a_journal_and_offers_the_block(game, tmp_path):
    story = "# Session 1\n" + "We waded on through the reeds, and the light failed.\n\n" * 60
    path = written(tmp_path, {"log.md": story + MARKDOWN}) / "log.md"
    offer = game.play(f"/import {path}").offers[-1]
    assert (eel(game), offer.label) == (None, "also import Fen Eel")
    game.play(offer.line)
    assert eel(game).hp == 45


def test_a_character_sheet_becomes_a_hero_in_one_step(game):
    game.play(SHEET)
    sheet = game.play("/sheet").text
    assert all(part in sheet for part in ("Orsolya · 17/21", "wis 12 (+1)", "Dagger ×2", "gold 12"))
    assert "in the party already" in refused(game, SHEET)
    game.play("/undo")
    assert "gold 12" not in game.play("/hero Tam hp:3").text + game.play("/sheet").text


def test_a_sheet_among_a_journals_notes_keeps_its_scores_apart_from_its_saves(game, tmp_path):
    story = "# Session 1\n" + "Orsolya waded on through the reeds, and the light failed.\n\n" * 9
    files = {"PCs/Orsolya.md": SHEET, "Sessions/1.md": story, "Sessions/2.md": story}
    (tmp_path / "vault").mkdir()
    game.play(f"/import {written(tmp_path / 'vault', files)}")
    sheet = game.play("/sheet Orsolya").text
    assert all(part in sheet for part in ("17/21", "class rogue", "wis 12 (+1)", "gold pieces ×12"))


def test_a_sheet_with_two_classes_is_refused(game):
    assert "several classes" in refused(game, SHEET.replace("Rogue 3", "Rogue 2 / Wizard 1"))


@pytest.mark.parametrize(
    ("tool", "data"),
    [
        ("D&D Beyond", {"data": {"classes": [], "stats": [], "baseHitPoints": 9}}),
        ("Foundry VTT", {"name": "Tam", "type": "character", "system": {}, "items": []}),
        ("Roll20", {"schema_version": 3, "character": {"attribs": []}}),
    ],
)
def test_another_tools_character_file_is_refused_by_name(game, tmp_path, tool, data):
    path = written(tmp_path, {"tam.json": json.dumps(data)}) / "tam.json"
    assert f"tam.json is a character file from {tool}" in refused(game, f"/import {path}")


def test_the_databases_rules_and_equipment_can_be_read(game, tmp_path):
    records = [
        {
            "index": "damp",
            "url": "/api/2014/conditions/damp",
            "name": "Damp",
            "desc": ["It drips."],
        },
        {
            **{"index": "gaff", "url": "/api/2014/equipment/gaff", "name": "Gaff"},
            **{"weapon_category": "Simple", "cost": {"quantity": 5, "unit": "sp"}},
            "damage": {"damage_dice": "1d6", "damage_type": {"name": "Piercing"}},
        },
    ]
    game.play(f"/import {written(tmp_path, {'more.json': json.dumps(records)}) / 'more.json'}")
    assert "It drips." in game.play("/lookup damp").text
    assert "simple · 1d6 piercing · 5 sp" in game.play("/lookup gaff").text
