import random
import re
from collections import Counter

import pytest

from soloterm.content.bundled import Bundled
from soloterm.content.presets import preset
from soloterm.features.dungeons import models as dungeons
from soloterm.game import Game
from soloterm.rules.tables.templates import links_in, parts_of
from tests.support.dungeons import wander

OUT_OF_PLACE = re.compile(r"\b(gp|chapel|crypt|goblin|knight|wine|tavern|lounge|engine)\b", re.I)


@pytest.fixture
def yoma(game):
    game.play("/set rules yoma")
    return game


@pytest.mark.parametrize("generator", ["npc", "place"])
def test_no_five_words_come_up_more_than_twice_in_sixty(yoma, generator):
    runs = Counter()
    for _ in range(60):
        words = re.findall(r"[\w’-]+", yoma.play(f"/table {generator}").headline.lower())
        runs.update(tuple(words[at : at + 5]) for at in range(len(words) - 4))
    assert [run for run, times in runs.items() if times > 2] == []


def test_a_name_comes_with_a_calling_that_suits_it_and_can_be_kept(yoma):
    assert yoma.play("/table npc [1,5,1,1]").headline.startswith("Okiku — a midwife, ")
    assert "Okiku" in yoma.play("/keep").text


def test_the_world_leads_only_to_its_own_tables():
    stand_ins = preset("yoma").stand_ins
    for table in Bundled().all():
        if table.name.startswith("Old Japan"):
            assert table.ours
            for link in (each for row in table.rows for each in links_in(parts_of(row.text))):
                assert link.target.startswith("yoma/") or link.target in stand_ins


@pytest.mark.parametrize("using", ["areas", "rooms"])
def test_a_hundred_rooms_differ_and_none_is_out_of_place(yoma, using):
    rooms = []
    while len(rooms) < 100:
        yoma.play(f"/dungeon Temple {len(rooms)} using:{using}")
        wander(yoma, 25, random.Random(1))
        rooms += yoma.view(lambda db: dungeons.current(db).rooms())
    assert len({(room.name, room.text) for room in rooms[:100]}) >= 95
    told = [each.text for room in rooms for each in (room, *room.things, *room.traps)]
    assert not OUT_OF_PLACE.findall(" ".join([*told, *(room.name for room in rooms)]))


def test_typed_faces_build_the_same_room_as_under_solus(game):
    played = []
    for rules in ("solus", "yoma"):
        game.play(f"/set rules {rules}")
        reply = game.play(f"/dungeon {rules} using:rooms [3,4,3,4,3,4,3,4,3,4]")
        played.append((reply.faces[:10], reply.outcomes))
    assert played[0] == played[1]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_plot_hook_is_of_old_japan_and_keeps_its_faces_and_outcomes(game, face):
    line = f"/table plot hook [{face},{7 - face},{face}]"
    usual = game.play(line)
    game.play("/set rules yoma")
    ours = game.play(line)
    assert "In the way: " in ours.headline
    assert (ours.faces, ours.outcomes) == (usual.faces, usual.outcomes)


def test_a_heros_wounds_keep_their_name_in_markdown_and_come_back(game, tmp_path):
    for line in ("/set rules yoma", "/hero Kaede hp:3/5", f"/export {tmp_path / 'out.md'}"):
        game.play(line)
    text = (tmp_path / "out.md").read_text(encoding="utf-8")
    assert "Wounds 3/5" in text and "HP" not in text
    with Game.create(tmp_path / "again.solo", rules="yoma") as again:
        again.play(f"/import {tmp_path / 'out.md'}")
        assert "3/5" in again.play("/sheet Kaede").text


def test_techniques_and_defences_are_played_in_plain_words(game):
    hero = '/generate hero Tsuru miko energy:20 defense:13 technique:"Cleansing Arrow"'
    for line in ("/set rules yoma", hero, "/foe Tengu hp:20", "/fight"):
        game.play(line)
    used = game.play("Tsuru uses cleansing arrow on the tengu")
    assert "Tsuru attacks Tengu with Cleansing Arrow" in used.text
    assert "Tsuru reserves Parry" in game.play("reserve parry").text
    assert game.play("The cleansing arrow sings in the dark.").command == "write"
