"""What the party does not know at first: traps, secret doors, restocked rooms and the goal."""

import re
from dataclasses import replace

import pytest

from soloterm.features.dungeons import models
from soloterm.features.dungeons.rules import walking
from soloterm.features.dungeons.rules.drawing import cells_of, draw_view
from soloterm.features.dungeons.rules.hidden import new_trap, reveal_secrets
from soloterm.features.dungeons.rules.model import Thing
from soloterm.features.dungeons.views import whereabouts
from soloterm.rules.dice.source import Dice
from soloterm.story.journal.views import last_answer
from tests.support.dungeons import assert_sound, explore, put_in_room
from tests.support.playing import dump, play, refused

PLAIN = "/dungeon D using:rooms [3,3,3,3,3,3,1,1,3,4,3,4]"
TRAPPED = "/dungeon D using:rooms [3,3,3,3,3,3,1,1,2,2,2,2]"
SECRET = "/dungeon D using:rooms [3,3,3,3,3,3,1,1,3,4,1,2]"
EMPTY_ROOM = "/go 1 [7,4,1,1,1,3,3,2,2]"


def here(game):
    return game.view(whereabouts).room


def lines(offers):
    return [offer.line for offer in offers]


def test_an_exit_never_looks_like_a_room(game):
    drawn = play(game, PLAIN, EMPTY_ROOM, "/back", "/map").text.split("\n", 1)[1]
    assert sorted(re.findall(r"(?<!\()\d", drawn)) == ["1", "2"]
    assert "(3)" in drawn


def test_an_exit_never_covers_a_rooms_number():
    for seed in range(6):
        rooms = [room for room in explore("rooms", seed, 9).atlas.rooms.values() if room.level == 1]
        for party in rooms:
            for room in (other for other in rooms if party.leads_to(other)):
                rows = draw_view(rooms, cells_of(room), party.number).rows
                assert str(room.number) in [
                    run.text.strip() for row in rows for run in row if run.role == "number"
                ]


def test_a_trapped_door_is_noticed_before_it_is_passed(game):
    reply = play(game, "/hero A hp:8", TRAPPED, "/go 1")
    assert (here(game).number, lines(reply.offers)) == (1, ["/trap"])
    reply = game.play("/trap [1]")
    assert (list(reply.outcomes), lines(reply.offers)) == (["noticed"], ["/go 1"])
    game.play(EMPTY_ROOM)
    assert (here(game).number, here(game).traps) == (2, [])


@pytest.mark.parametrize(
    ("faces", "offers"), [("2,3", ["/damage A d8 Scything blade"]), ("4,4", [])]
)
def test_a_sprung_trap_offers_its_own_damage(game, faces, offers, monkeypatch):
    monkeypatch.setattr(
        walking, "new_trap", lambda tables, _: new_trap(tables, Dice(typed=faces.split(",")))
    )
    play(game, "/hero A hp:8", TRAPPED, "/go 1")
    assert lines(game.play("/trap [6,1]").offers) == [*offers, "/go 1"]
    for line in offers:
        assert "5/8" in game.play(f"{line} [3]").text


@pytest.mark.parametrize(
    ("stats", "chance"),
    [
        ("wis:+2", "50%"),
        ("wis:14", "50%"),
        ("wis:4 str:12", "17%"),
        ("str:16", "17%"),
        ("wis:+2 notice:0", "17%"),
    ],
)
def test_wisdom_counts_unless_notice_is_given(game, stats, chance):
    play(game, f"/hero A {stats}", PLAIN)
    assert chance in game.preview("/trap").text


def test_a_secret_door_is_found_by_searching(game):
    assert "secret" not in game.play(SECRET).text + game.play("/map").text
    assert "/search" in lines(game.offers())
    assert "no exit 3" in refused(game, "/go 3")
    assert list(game.play("/search [3]").outcomes) == ["nothing"]
    reply = game.play("/search [2]")
    assert (list(reply.outcomes), lines(reply.offers)) == (["secret"], ["/go 3"])
    assert "secret door to 1" in game.play("/go 3 [7,4,1,1,1,3,3,2,2]").text


def has_secret_between_rooms(site):
    return any(way.to for room in site.atlas.rooms.values() for way in room.secrets)


def test_a_dungeon_is_sound_as_its_secret_doors_are_found():
    sites = (explore("rooms", seed, 80) for seed in range(100))
    site = next(site for site in sites if has_secret_between_rooms(site))
    rooms = list(site.atlas.rooms.values())
    for room in rooms:
        if reveal_secrets(site, room):
            assert_sound(rooms)


def test_restocking_is_once_for_each_absence_and_found_on_entering(game):
    play(game, PLAIN, EMPTY_ROOM, "/clear")
    assert "/restock" not in " ".join(lines(game.offers()))
    assert "/restock" in lines(play(game, "/leave", "/dungeon D").offers)
    told = [game.play(line).text for line in ("/restock [3]", "/map", "/room 2", "/rooms")]
    assert not re.search("monster|forced", " ".join(told), re.IGNORECASE)
    assert "since you last left" in refused(game, "/restock")
    assert "/restock" not in lines(game.play("/dungeon D").offers)
    assert "monster" in game.play("/go 1").outcomes
    assert ([thing.kind for thing in here(game).things], here(game).cleared) == (["monster"], False)


def test_a_forced_reroll_says_so(game):
    assert "no absence" in play(game, PLAIN, "/clear", "/restock [15]").text
    assert "forced reroll" in game.play("/restock [15]").text
    assert "/restock" in lines(play(game, "/leave", "/dungeon D").offers)


@pytest.mark.parametrize(("name", "reacts"), [("Skeleton", False), ("Orc", True)])
def test_a_mindless_monster_offers_only_a_fight(game, name, reacts):
    game.play("/dungeon D")
    put_in_room(game, Thing("monster", name, name))
    commands = [line.split()[0] for line in lines(game.offers()) if name in line]
    assert commands == (["/react", "/foe"] if reacts else ["/foe"])


def test_the_goal_is_an_entry_of_its_own(game):
    reply = play(game, "/dungeon D seek:object [3,3,3,3]", "/go 1 [3,3,6,3,2,4]")
    assert reply.text.endswith("★ The object you seek is here.")
    room, goal = dump(game.path)["entry"][-2:]
    assert "you seek" in str(goal)
    assert "you seek" not in str(room)


def test_a_special_room_has_one_name(game):
    reply = game.play("/dungeon D using:rooms [3,3,1,1,6,6,1,1,3,4,3,4,1,1]")
    assert (here(game).name, here(game).text) == ("Oracle chamber", "")
    assert "Guardroom" not in reply.text


def test_a_secret_restocking_shows_no_die(game):
    reply = play(game, PLAIN, EMPTY_ROOM, "/clear", "/leave", "/dungeon D", "/restock [3]")
    assert not reply.faces[reply.first_drawn :] and reply.total is None
    assert not game.view(last_answer).faces


def test_the_way_to_a_known_room_stops_where_something_has_moved_in(game):
    play(game, "/set wandering off", PLAIN, EMPTY_ROOM)
    with game.store.writing() as db:
        atlas = models.current(db)
        atlas.dungeon.size = 3
        atlas.save(replace(atlas.room(2), number=3, found_from=2, exits=[]))
        atlas.keep()
    play(game, "/clear", "/leave", "/dungeon D", "/restock [3]")
    assert "monster" in game.play("/go room:3").outcomes
    assert here(game).number == 2
    game.play("/go room:3")
    assert here(game).number == 3
