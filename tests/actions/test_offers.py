"""The first offer is what a player would do next."""

from soloterm.rules.dungeons.model import Thing
from soloterm.store.areas import dungeons
from soloterm.views.lists import prune_notice
from tests.support.playing import play


def first(game, *lines):
    """The line that Ctrl+T would play after these."""
    return [*play(game, *lines).offers, *game.offers()][0].line


def in_a_room(game, change):
    play(game, "/set rules solus", "/hero Brand hp:9", "/dungeon Barrow")
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        room = atlas.room(1)
        room.things, room.traps = [], []
        change(room)
        atlas.save(room)


def with_a_ghoul(room):
    room.things.append(Thing("monster", "Monster: Ghoul", "Ghoul"))


def test_a_monster_is_met_then_faced_then_cleared(game):
    in_a_room(game, with_a_ghoul)
    assert first(game, "/element Ghoul 1") == "/react Ghoul"
    assert game.play("/react Ghoul [1,1]").text.startswith("Reaction of Ghoul ·")
    assert first(game, "It leaps.") == "/foe Ghoul"
    assert first(game, "/foe Ghoul", "/fight", "g -99", "/endfight") == "/clear"
    assert "Ghoul (beaten)" in game.play("/room").text
    assert " M " not in game.play("/map").text


def test_a_friendly_monster_is_remembered(game):
    in_a_room(game, with_a_ghoul)
    assert first(game, "/react [6,6]", "/leave", "/dungeon Barrow").startswith("/go")
    assert "Ghoul" in game.play("/rooms").text


def test_a_fight_with_no_foe_offers_the_rooms_monster(game):
    in_a_room(game, with_a_ghoul)
    assert first(game, "/fight") == "/foe Ghoul"


def test_a_barred_door_is_offered_again_unless_the_answer_was_no(game):
    def lock_the_first(room):
        room.exits[0].kind = "locked"
        room.exits[1].kind = "door"

    in_a_room(game, lock_the_first)
    assert first(game, "/go 1") == "Do we get through?"
    assert first(game, "Do we get through? [5]") == "/go 2"
    assert first(game, "d20 vs 10 force it [15]") == "/go 1"


def test_foes_with_no_hero_to_fight_offer_a_sheet(game):
    begun = first(game, "/set rules yoma", "/foe Kappa")
    assert first(game, begun + "Kaede") == "/fight"
    assert "Kaede · 5/5" in game.play("/sheet").text


def test_an_objectives_invitation_outlasts_the_goal(game):
    assert first(game, "> sleep", "/scene Shrine objective:rest") == "/goal sleep"
    assert first(game, "/goal sleep") == "/heal "


def test_fate_and_the_death_check_stay_on_offer(game):
    play(game, "/set rules yoma", "/hero Kaede hp:1")
    assert first(game, "2d10+2 vs 12 [5,4]") == "/fate 2 +1"
    assert game.play("/fate 2 +1").outcomes[0] == "success"
    play(game, "/foe Kappa energy:0", "/fight", "k -1", "/damage Kaede 1", "/defeat captured")
    assert "/deathcheck Kaede" in [offer.line for offer in game.offers()]


def test_a_funeral_wants_only_the_gold(game):
    play(game, "/set rules solus", "/hero Pip hp:1", "/hero Wren", "/foe Orc", "/fight")
    assert "200" in game.play(first(game, "/damage Pip 9", "/endfight") + "200").text


def test_the_only_thread_is_not_offered_for_pruning(game):
    play(game, "# Find the carter", "@Miller nods.", *["/scene"] * 5)
    assert game.view(prune_notice) == "Untouched for 4 scenes: Miller. /prune tidies up."
    assert first(game, "/scene") == "/prune"
    game.play("/goal rest")
    assert not game.offers()
