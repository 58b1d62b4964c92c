"""The first offer is what a player would do next."""

import pytest

from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.rules.model import Thing
from soloterm.game import Game
from soloterm.story.lists.views.lists import prune_notice
from tests.support.ironsworn import SALTMARSH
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
    assert first(game, "/set wandering off", "/element Ghoul 1") == "/react Ghoul"
    assert game.play("/react Ghoul [1,1]").text.startswith("Reaction of Ghoul ·")
    assert first(game, "It leaps.") == "/foe Ghoul"
    assert first(game, "/foe Ghoul", "/fight", "g -99", "/endfight") == "/go 1"
    assert "Ghoul (beaten)" in game.play("/room").text
    assert " M " not in game.play("/map").text


def test_a_rooms_monster_that_no_book_knows_is_offered_with_room_for_its_figures(game):
    in_a_room(game, lambda room: room.things.append(Thing("monster", "Monster: Grue", "Grue")))
    game.play("/set fights d20")
    assert first(game, "/react Grue [1,1]") == first(game, "It leaps.") == "/foe Grue "
    assert "/foe Grue" not in [offer.line for offer in game.offers()]
    assert first(game, "/foe Grue like:ogre") == "/fight"


def test_a_friendly_monster_is_remembered(game):
    in_a_room(game, with_a_ghoul)
    assert first(game, "/react [6,6]", "/leave", "/dungeon Barrow").startswith("/go")
    assert "Ghoul" in game.play("/rooms").text


def test_a_fight_with_no_foe_brings_in_the_rooms_monster(game):
    in_a_room(game, with_a_ghoul)
    assert "Initiative" in (told := game.play("/fight").text) and "Ghoul (" in told


def test_a_barred_door_is_offered_again_unless_the_answer_was_no(game):
    def lock_the_first(room):
        room.exits[0].kind = "locked"
        room.exits[1].kind = "door"

    in_a_room(game, lock_the_first)
    assert first(game, "/go 1").endswith(" locked door?")
    assert first(game, "Do we get through? [5]") == "/go 2"
    assert first(game, "d20 vs 10 force it [15]") == "/go 1"


def test_foes_with_no_hero_to_fight_offer_a_sheet(game):
    begun = first(game, "/set rules yoma", "/foe Kappa")
    assert first(game, begun + "Kaede hp:5") == "/fight"
    assert "Kaede · 5/5" in game.play("/sheet").text


def test_an_objectives_invitation_outlasts_the_goal(game):
    assert (
        first(game, "/hero Pip hp:2/5", "> sleep", "/scene Shrine objective:rest") == "/goal sleep"
    )
    assert first(game, "/goal sleep") == "/heal Pip "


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
    assert [offer.line for offer in game.offers()] == ["/objective"]


def test_a_thread_is_alive_while_its_words_come_up(game):
    play(game, "# Find Tobin", "# Mend the sluice", "Dawn.", *["/scene"] * 5, "Tobin is in chains.")
    assert game.view(prune_notice).startswith("Untouched for 4 scenes: Mend the sluice.")


def test_a_refused_door_is_neither_asked_about_again_nor_just_passed(game):
    def lock_them_all(room):
        for way in room.exits:
            way.kind = way.kind if way.out else "locked"

    in_a_room(game, lock_them_all)
    doors = [offer.line for offer in game.offers()]
    for door in doors:
        play(game, door, "Do we get through? [6,1]", "We rest.")
    again = first(game, "# A new thread")
    assert again.startswith("Do we get through the ") and again.endswith(" locked door?")
    assert first(game, f"{again} [5]") not in (again, doors[0])
    assert first(game, f"{again} [1]") == doors[0]


@pytest.mark.parametrize(("faces", "then"), [("6,3", "1d4 rounds"), ("1,3", "/done")])
def test_a_call_for_help_is_asked_about_once(game, faces, then):
    play(game, "/hero Brand hp:9", "/foe Thug style:cowardly")
    assert first(game, "/fight [1,20,5]") == "Does help come?"
    assert first(game, f"Does help come? [{faces}]", "Brand -1").startswith(then)
    assert first(game, "1d4 rounds until help comes") == "/done"


def test_after_a_defeat_the_fallen_come_first_and_the_room_knows_who_stands(game):
    in_a_room(game, with_a_ghoul)
    play(game, "/set fights yoma", "/foe Ghoul energy:0", "/foe Kappa energy:0", "/fight")
    assert first(game, "Ghoul -9", "Brand -9", "/defeat captured") == "/heal Brand 1"
    assert "Ghoul (beaten). Monster: Kappa (hostile)" in game.play("/room").text


def test_a_party_that_flees_is_offered_the_way_back(game):
    play(game, "/hero Brand hp:9", "/dungeon Barrow", "/go 1", "/foe Ogre", "/fight")
    assert first(game, "/flee Brand", "/endfight") == "/back"


def test_a_new_scene_in_a_dungeon_offers_its_goal_first(game):
    assert first(game, "/dungeon Barrow", "> go down", "/scene") == "/goal go down"


def test_a_known_foe_is_not_offered_as_a_new_element(game):
    play(game, "/hero Brand", "/foe @Osric", "/fight", "/surrender Osric")
    assert not game.play("/endfight").offers


def test_a_players_encounter_table_offers_its_foes(game, tmp_path):
    note = tmp_path / "barrow.md"
    note.write_text(
        "## Wanderers\n| d2 | Encounter |\n|-|-|\n| 1 | 2 skeletons |\n| 2 | [[Pockets]] |\n"
        "## Pockets\n| d2 | Loot | Value |\n|-|-|-|\n| 1-2 | a ring | 3 gp |\n"
    )
    game.play(f"/import {note}")
    assert "Skeleton 2" in game.play(first(game, "/encounter wanderers [1]")).text
    linked = game.play("/table wanderers [2]").text
    assert linked.startswith("Wanderers › Encounter") and linked.endswith("a ring")
    assert first(game, "/table value").startswith("/table")


@pytest.mark.parametrize("rules", ["one-page", "solus", "yoma"])
def test_taking_offer_after_offer_is_never_refused_and_never_sticks(rules, tmp_path):
    with Game.create(tmp_path / "crawl.solo", rules=rules, seed=2) as game:
        reply = play(game, "/hero Al hp:60 bonus:4 damage:1d8 defense:14", "/dungeon Barrow")
        taken, told = [], []
        for _ in range(80):
            ready = [o.line for o in (*reply.offers, *game.offers()) if o.line[-1] not in " :"]
            # A free fight leaves each hit to the player, who here allows them all.
            taken += [line for line in ready if line.startswith("/damage")][:1] or ready[:1]
            reply = game.play(taken[-1])
            told.append(reply.text)
            is_stuck = len(set(taken[-10:])) == 1 and len(set(told[-10:])) == 1
            assert len(taken) < 10 or not is_stuck
            if taken[-1] == "/leave":
                break
        assert "/endfight" in taken


def test_foes_left_standing_are_met_again_as_they_were_and_all_together(game):
    in_a_room(game, with_a_ghoul)
    play(game, "/foe Ghoul hp:9 count:1", "/foe Ogre count:2 hp:15", "/fight", "g -4", "o2 -1")
    play(game, "/rename Ghoul Gnawer", "/flee Brand")
    assert game.play("/endfight").text.startswith("Retreat")
    assert first(game, "We creep back.") == "/leave"
    assert "Gnawer (g) 5/9" in game.play(game.offers()[1].line).text
    assert "Ogre 1 (o1) 15/15, Ogre 2 (o2) 14/15" in game.play(first(game, "More.")).text
    assert first(game, "Ready.") == "/fight"


def test_running_from_yoma_is_no_capture(game):
    play(game, "/set rules yoma", "/hero Kaede hp:3", "/foe Kappa energy:0", "/fight")
    assert not play(game, "/flee Kaede", "/endfight").offers


def test_an_unconscious_party_is_offered_nothing_but_coming_round(game):
    in_a_room(game, with_a_ghoul)
    play(game, "/foe Ghoul", "/fight", "Brand -10", "/endfight")
    assert [offer.line for offer in game.offers()] == ["/heal Brand 2"]


def test_any_foe_that_attacks_is_offered_its_roll(game):
    assert first(game, "/hero Kira", "/foe Warden style:mindless", "/fight [1,20,1]") == "/attack k"


def test_the_fallen_come_round_one_after_another(game):
    in_a_room(game, with_a_ghoul)
    play(game, "/hero Jiro hp:2", "/damage Jiro 2", "/damage Brand 9")
    assert first(game, "/heal Brand 1") == "/heal Jiro 1"


def test_a_hero_with_no_figures_is_offered_the_next_turn_and_then_an_attack(game):
    play(game, "/hero Ana", "/foe Bandit", "/fight [20,1]")
    assert [offer.line for offer in game.offers()][:2] == ["/done then:play", "/attack b"]
    game.play("/attack b")
    assert "/attack b" not in [offer.line for offer in game.offers()]


@pytest.mark.parametrize(("rules", "offer"), [("one-page", "/scene "), ("chaos", "/end")])
def test_a_scene_with_its_next_offers_to_move_on(game, rules, offer):
    play(game, f"/set rules {rules}", "/scene The Ferry", "/goal cross")
    assert offer not in [each.line for each in game.offers()]
    assert first(game, "> follow the tracks") == offer


def test_an_objective_is_offered_to_a_player_who_rolled_the_last(game):
    play(game, "/set rules recluse", "/set altered off")
    play(game, "/scene One", "/goal cross", "/scene Two", "/goal climb")
    assert "/objective" not in [each.line for each in game.offers()]
    assert first(game, "/objective social", "/scene Three", "/goal hide") == "/objective"


@pytest.mark.parametrize("rules", ["one-page", "recluse"])
def test_choosing_what_to_play_is_offered_until_it_is_done(game, rules):
    assert first(game, "/hero Tam") == "/begin"
    game.play(f"/begin rules:{rules}")
    assert [offer.line for offer in game.offers()] == ["/opening"]
    assert first(game, "/undo") == "/begin"


def test_an_openings_questions_carry_the_lessons_and_end_with_the_scenes_record(game):
    game.play("/opening pilgrimage")
    assert game.offers()[0].hint.startswith("Ask the oracle")
    game.play("Is it raining? [4,3]")
    assert game.offers()[0].hint.startswith("Write what happens")
    game.play("! it rains")
    assert game.offers() == []


def test_a_moves_name_is_never_offered_as_an_element(game):
    play(game, "/set rules ironsworn", f"/import {SALTMARSH}", "/hero Kira 3 2 2 1 1")
    play(game, "/vow Find her rank:epic")
    for _ in range(4):
        game.play("/make reach a milestone")
        assert not [each for each in game.offers() if each.line.startswith("/element")]


@pytest.mark.parametrize(
    ("rules", "offered"), [("d20", True), ("solus", True), ("yoma", True), ("loner", False)]
)
def test_a_game_played_from_a_sheet_offers_a_hero_on_the_blank_page(game, rules, offered):
    game.play(f"/set rules {rules}")
    makes_a_hero = ("/hero", "/generate hero", "/generate party")
    assert any(offer.line.startswith(makes_a_hero) for offer in game.offers()) == offered
    game.play("/hero Pip")
    assert not any(offer.line.startswith(makes_a_hero) for offer in game.offers())


def test_a_funeral_is_not_offered_underground(game):
    play(game, "/set rules solus", "/hero Pip hp:1", "/hero Wren", "/dungeon Barrow")
    ended = play(game, "/foe Orc", "/fight", "/damage Pip 9", "/endfight")
    assert not any(offer.line.startswith("/funeral") for offer in ended.offers)


def test_a_friendly_wanderer_leaves_the_loot_on_offer(game):
    play(game, "/set rules solus", "/hero Brand hp:8")
    game.play("/dungeon Barrow [3,3,3,3,1,1,1,1,3,4,3,4,2,1]")
    assert "/loot" not in [offer.line for offer in game.play("/wander noise:yes [1]").offers]
    game.play("/react [6,6]")
    assert "/loot" in [offer.line for offer in game.offers()]


def test_an_opening_s_questions_end_when_the_party_moves_on(game):
    game.play("/opening pilgrimage")
    assert any(offer.label.startswith("ask: ") for offer in game.offers())
    game.play("/dungeon Barrow")
    assert not any(offer.label.startswith("ask: ") for offer in game.offers())
