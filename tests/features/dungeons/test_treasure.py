"""The treasure loop: hoards, the purse, shares, levels, funerals and torches."""

import random
import statistics
from dataclasses import replace

import pytest

from soloterm.content.bundled import Bundled
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.rules import stocking
from soloterm.features.dungeons.rules.model import Thing
from soloterm.rules.characters import levels
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import TableIndex
from tests.support.dungeons import explore
from tests.support.playing import play, refused, texts
from tests.support.tables import listed

HOARD = Thing("treasure", "Treasure: a belt and a die", gold=90, item="whispering die")


def first(game, *lines):
    return [*play(game, *lines).offers, *game.offers()][0].line


def delving(game, *things, level=1):
    heroes = ["/hero Brand hp:8 class:fighter", "/hero Wren hp:4 class:thief level:1"]
    play(game, "/set rules solus", *heroes, "/dungeon Barrow")
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        room = atlas.room(1)
        room.things, room.traps, room.level = list(things), [], level
        atlas.save(room)


def test_every_solus_treasure_says_what_is_taken():
    assert all(row.gold or row.item for row in Bundled().get("solus/treasure").rows)
    hoard = stocking.new_hoard(Bundled(), "solus/treasure", Dice(typed="16"))
    assert (hoard.gold, hoard.item) == (90, "whispering die")


def test_the_words_of_a_row_are_never_read_as_its_worth():
    tables = TableIndex([listed("my/finds", "A cup worth 500 gp", "A cup worth 500 gp")])
    hoard = stocking.new_hoard(tables, "my/finds", Dice())
    assert (hoard.gold, hoard.item) == (0, "A cup worth 500 gp")


@pytest.mark.parametrize(("level", "gold"), [(1, 330), (3, 810)])
def test_one_key_takes_a_hoard_that_grows_with_depth(game, level, gold):
    delving(game, HOARD, level=level)
    assert first(game, "/count gold 10", "/gear Brand rope") == "/loot"
    assert f"purse holds {gold + 10}" in game.play("/loot [1,2,3]").text
    assert "whispering die" in game.play("/gear Wren").text
    assert "Cleared" in game.play("/room").text
    assert "no treasure" in refused(game, "/loot")


def test_undo_puts_the_hoard_back(game):
    delving(game, HOARD)
    play(game, "/loot", "/undo")
    assert "Wren packs" in game.play("/loot who:Wren [1,1,1]").text
    assert "Shared 210 gold" in play(game, "/leave", "/share").text


def test_a_guarded_hoard_waits_for_the_fight(game):
    delving(game, Thing("monster", "Monster: Ghoul", "Ghoul"), HOARD)
    assert "/loot" not in [offer.line for offer in game.offers()]
    play(game, "/set wandering off", "/foe Ghoul count:1 hd:2", "/fight")
    assert "/endfight" in refused(game, "/loot")
    assert first(game, "g -99", "/endfight") == "/loot"
    said = play(game, "/loot [1,1,1]", "/leave", "/share").text
    assert "210 gold and 1 foe beaten: 130 XP each" in said


def test_leaving_offers_a_share_and_then_each_level(game):
    delving(game, HOARD, level=3)
    play(game, "/hero Pip hp:3 status:dead", "/loot [6,6,6]")
    assert "/leave first" in refused(game, "/share")
    assert first(game, "/leave") == "/share"
    assert "Brand has 1,125 XP, and can gain level 2" in game.play("/share").text
    assert game.offers()[0].line == "/hero Brand level:2 hp:+1d8"
    assert first(game, "/hero Brand level:2 hp:+1d8 [5]") == "/hero Wren level:2 hp:+1d4"
    assert "13/13" in game.play("/sheet Brand").text
    assert "Nothing has been won" in refused(game, "/share")
    assert "Brand has 1,175 XP, of 2,000 for level 3" in game.play("/share gold:100").text


def test_other_rules_are_offered_no_share(game):
    delving(game, HOARD)
    assert not play(game, "/set fights free", "/loot", "/leave").offers


def test_the_xp_needed_doubles_until_ninth_level():
    needed = [levels.xp_needed(Sheet("A", stats={"level": n})) for n in (1, 2, 3, 8, 9, 10)]
    assert needed == [1000, 2000, 4000, 128_000, 256_000, 384_000]


def test_three_heroes_reach_second_level_in_two_or_three_delves():
    """A delve is 12 rooms and corridors, and each monster counts as two foes of 1 HD."""
    dice, won = Dice(random.Random(1)), []
    for seed in range(40):
        rooms = explore("rooms", seed, 12).atlas.rooms.values()
        foes = 2 * sum(thing.kind == "monster" for room in rooms for thing in room.things)
        won.append(
            sum(stocking.take_loot(r, dice, 40).gold for r in rooms) + foes * levels.XP_PER_HIT_DIE
        )
    assert 1.5 < 3 * levels.ANY_OTHER.second_level / statistics.mean(won) < 3.5


def test_a_funeral_is_paid_from_the_purse_or_remarked(game):
    play(game, "/hero A status:dead", "/hero B", "/count gold 100")
    assert "holds only 100" in game.play("/funeral A gold:5000 heir:B").text
    assert "now holds 40" in play(game, "/undo", "/funeral A gold:60 heir:B").text
    assert "41" in game.play("/count gold +1").text


def pacing(game, moves):
    """What is said on each move to and fro between two rooms."""
    return [game.play(f"/go room:{1 + n % 2}").text for n in range(moves)]


@pytest.mark.parametrize("line", ["/count torches 2", "/gear Brand Torches 2"])
def test_torches_burn_down_with_a_warning(game, line):
    play(game, "/hero Brand", "/dungeon Barrow", "/go 1", line)
    said = pacing(game, 18)
    assert [n for n, text in enumerate(said, 1) if "torch" in text] == [6, 10, 12]
    assert "light the last" in said[5] and "gutters" in said[9] and "in the dark" in said[11]
    assert "The last torch burns out. You are in the dark." in texts(game)


def test_a_player_who_counts_no_torches_hears_of_none(game):
    play(game, "/hero Brand", "/dungeon Barrow", "/go 1", "/clock torches 2/6")
    assert not any("torch" in text for text in pacing(game, 12))


def test_yoma_loot_is_counted_in_ryo(game):
    delving(game, HOARD)
    assert "93 ryo" in play(game, "/set rules yoma", "/loot [1,1,1]").text
    assert "83" in game.play("ryo -10 an offering").text


def test_the_word_room_is_never_offered_as_a_name(game):
    delving(game)
    for _ in range(8):
        game.play(next(o.line for o in game.offers() if o.line.startswith(("/go", "/back"))))
        assert "/element Room" not in [offer.line for offer in game.offers()]


def test_a_hero_who_died_outside_a_fight_is_offered_a_funeral_after_the_share(game):
    delving(game, HOARD)
    funeral = "/funeral Wren heir:Brand gold:"
    left = play(game, "/loot [1,1,1]", "/damage Wren 9", "/leave")
    assert [offer.line for offer in left.offers] == ["/share", funeral]
    assert first(game, "/share") == funeral
    assert not play(game, f"{funeral}10", "/dungeon Barrow", "/leave").offers


def test_the_loot_is_offered_ahead_of_keeping_a_foe_that_fled(game):
    delving(game, Thing("monster", "Monster: Goblin", "Goblin"), HOARD)
    ended = play(game, "/set wandering off", "/foe Goblin", "/fight", "/flee Goblin", "/endfight")
    assert [offer.line for offer in ended.offers] == ["/loot", "/element Goblin kind:npc"]


def test_a_room_is_not_searched_in_the_middle_of_a_fight(game):
    delving(game)
    play(game, "/foe Goblin", "/fight")
    assert "in a fight" in refused(game, "/search")


def test_a_looted_magic_shield_betters_armour_class_at_once(game):
    delving(game, replace(HOARD, item="shield +1"))
    game.play("/hero Brand ac:9")
    assert "Brand now has ac 7" in game.play("/loot who:Brand [1,1,1]").text
