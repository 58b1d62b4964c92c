"""A game owns its sheet: its keys, derived values, ratings, slots, triggers and new heroes."""

import random
import re
import tomllib
from contextlib import suppress

import pytest

from soloterm.content.game_files import read_game
from soloterm.game import Game
from soloterm.rules.characters import upkeep
from soloterm.rules.characters.layout import formula_name
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.values import holding, worth
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.piles import Piles
from soloterm.rules.settings import Preset
from soloterm.store.models.fights import Party
from soloterm.story.party.views import party
from tests.support.fights import figure
from tests.support.playing import play

HEAD = '[source]\ncredit = "us"\nterms = "MIT"\n[preset]\ntitle = "Own"\nsummary = "Ours."\n'
OWN = """
[sheet]
hp = "(con + siz) // 10"
derived = { "hard library use" = "library_use // 5", parry = "2 + fighting // 2" }
[sheet.numbers]
con = { start = "3d6 * 5" }
siz = { start = 50 }
dodge = "con // 2"
mythos = 0
"library use" = { default = 20, min = 0, max = 99 }
[sheet.meters]
sanity = { start = "con", max = "99 - mythos" }
[sheet.ratings]
notice = { start = "d4" }
fighting = "d4"
water = { steps = [0, 6, 8] }
"""


@pytest.fixture
def under(tmp_path):
    games = []

    def make(rules, *lines):
        game = Game.create(tmp_path / f"{len(games)}.solo", seed=1)
        games.append(game)
        if rules == "own":
            (tmp_path / "own.toml").write_text(HEAD + OWN, "utf-8")
            game.play(f"/import {tmp_path / 'own.toml'}")
        for line in (f"/set rules {rules}", *lines):
            game.play(line)
        return game

    yield make
    for game in games:
        game.close()


def hero(game, name="Ash"):
    return next(each for each in game.view(party.heroes) if each.name == name)


def value(game, key):
    values = game.view(lambda db: worth(Party.of(db).heroes[0], party.sheet_layout(db)))
    return {formula_name(name): each.value for name, each in values.items()}.get(formula_name(key))


def offered(game, words):
    return next((offer.line for offer in game.offers() if words in offer.label), None)


def test_a_cairn_hero_is_offered_and_rolled_for_whatever_is_not_given(under):
    game = under("cairn")
    assert offered(game, "roll a hero") == "/hero "
    assert "rolls str 3d6, wil 3d6, hp 1d6" in str(game.preview("/hero Ash dex:12"))
    game.play("/hero Ash dex:12 [1,2,3,6,6,6,4]")
    assert hero(game).spelt == {"dex": "12/12", "str": "6/6", "wil": "18/18"}
    assert hero(game).hp == 4 and not offered(game, "roll a hero")
    game.play("dex -3")
    game.play("/hero Ash str:14")
    assert (hero(game).spelt["dex"], hero(game).spelt["str"]) == ("9/12", "14/14")


def test_gear_fills_slots_and_a_full_pack_leaves_no_hp(under):
    game = under("cairn", "/hero Ash hp:4", "/gear Ladder (bulky)", "/gear Chalk (petty)")
    game.play("/gear rations 3")
    assert hero(game).shown["slots"] == "3/10"
    reply = game.play("/gear Fatigue 7")
    assert "Every slot is full" in reply.text
    game.play(reply.offers[0].line)
    assert hero(game).hp == 0 and not offered(game, "under the load")
    game.play("/gear rope")
    assert "overloaded" in hero(game).marks
    with pytest.raises(Refusal, match="worked out"):
        game.play("slots -1")


def test_dungeon_world_derives_hp_modifiers_and_the_price_of_a_level(under):
    game = under("dungeon-world", "/hero Ash str:16 con:12 base_hp:10", "Ash -3")
    assert (hero(game).health, hero(game).shown["str"], value(game, "str")) == (
        "19/22",
        "16 (+2)",
        2,
    )
    game.play("con +1")
    assert hero(game).health == "20/23"
    assert "enough XP" in game.play("xp +9").text
    assert "enough XP" not in game.play("Ash -1").text
    game.play(offered(game, "gain a level"))
    assert [value(game, key) for key in ("level", "xp", "next level")] == [2, 1, 9]
    curve = [game.play(f"/hero Ash wis:{n}") and value(game, "wis") for n in range(1, 19)]
    assert curve == [-3] * 3 + [-2] * 2 + [-1] * 3 + [0] * 4 + [1] * 3 + [2] * 2 + [3]


def test_full_stress_offers_a_trauma(under):
    game = under("blades", "/hero Ash prowl:2 wreck:1")
    assert (value(game, "prowess"), value(game, "hunt")) == (2, 0)
    assert "trauma" in game.play("stress +12").text
    game.play(offered(game, "take a trauma"))
    assert (value(game, "stress"), value(game, "trauma")) == (0, 1)
    game.play("/undo")
    assert offered(game, "take a trauma")


def test_a_crew_has_its_own_sheet_and_stays_out_of_fights_and_of_all(under):
    game = under("blades", "/hero kind:crew Red Sashes", "/hero Ash", "heat +11")
    game.play(offered(game, "wanted level"))
    crew = hero(game, "Red Sashes")
    assert (crew.stats["heat"], crew.stats["wanted"], "stress" in crew.stats) == (2, 1, False)
    game.play("/hero all luck:1")
    game.play("/damage all 1")
    assert hero(game, "Red Sashes") == crew
    game.play("/foe Bluecoat hp:3")
    game.play("/fight")
    assert {each.name for each in game.view(party.fight).combatants} == {"Ash", "Bluecoat"}
    with pytest.raises(Refusal, match="is a crew"):
        game.play("/join Red Sashes")


def test_any_game_can_have_a_ship_and_another_kind_is_a_stat(under):
    game = under("one-page", "/hero Gull kind:ship", "/hero Ash kind:elf")
    assert (hero(game, "Gull").kind, hero(game).stats) == ("ship", {"kind": "elf"})


def test_a_fate_hero_starts_with_points_and_stress_follows_skills(under):
    game = under("fate-condensed", "/hero Ash fight:3 physique:1 notice:7")
    assert (value(game, "fate_points"), hero(game).spelt["physical"]) == (3, "0/4")
    game.play("/hero Ash physique:3")
    game.play("fate points -1")
    assert (value(game, "fate_points"), hero(game).spelt["physical"]) == (2, "0/6")
    assert "stops at 0" in game.play("fate_points -5").text


def test_starts_defaults_and_derived_values_follow_each_change(under):
    game = under("own", "/hero Ash [4,4,4]")
    keys = ("con", "hp", "dodge", "sanity", "hard library use")
    assert [value(game, key) for key in keys] == [60, 11, 30, 60, 4]
    game.play("library use +25")
    game.play("mythos +50")
    assert (value(game, "hard_library_use"), hero(game).spelt["sanity"]) == (9, "49/49")
    game.play("/hero Ash library_use:70")
    game.play("/pin library use dodge")
    assert hero(game).stats["library use"] == 70
    assert {"library use", "dodge"} <= set(hero(game).pins)
    with pytest.raises(Refusal, match="from 0 to 99"):
        game.play("/hero Ash library-use:100")


@pytest.mark.parametrize("name", ["library use", "library_use", "Ash.library use"])
def test_a_roll_reads_a_name_of_several_words(under, name):
    game = under("own", "/hero Ash")
    assert game.play(f"d6+{name} [3]").total == 23
    assert "20" in game.play(f"d100 under {name} [15]").text


def test_the_games_keys_are_read_as_players_type_them(under):
    game = under("own")
    reply = game.play("/hero Ash library use:60 con:2d6*10 siz 40 notice:d8 [3,3]")
    assert [value(game, k) for k in ("library use", "con", "siz", "notice")] == [60, 60, 40, "d8"]
    assert "Note" not in reply.text and hero(game).name == "Ash"
    game.play("/hero Ash library use 65")
    assert value(game, "library use") == 65
    assert "Note" not in game.play("/foe Ghoul library_use:120 notice:d10").text
    assert "would add to it" in game.play("/hero Ash library use:+5").text
    assert [each.line for each in game.complete("/hero Ash lib")] == ["/hero Ash library_use:"]
    assert "library_use" in [each.label for each in game.complete("d100 under lib")]


def test_a_rating_steps_up_and_down(under):
    game = under("own", "/hero Ash water:d6 fighting:d8")
    game.play("notice +2")
    game.play("fighting +9")
    game.play("water -1")
    assert [value(game, k) for k in ("notice", "fighting", "parry", "water")] == ["d8", "d12", 8, 0]
    with pytest.raises(Refusal, match="d4, d6, d8, d10 or d12"):
        game.play("/hero Ash notice:d7")


def test_a_game_that_is_not_in_play_reserves_no_key(under):
    game = under("one-page", "/hero Ash fate:doomed energy:3/5 defence:high notice:d6")
    assert hero(game).spelt == {
        "fate": "doomed",
        "energy": "3/5",
        "defence": "high",
        "notice": "d6",
    }
    game.play("/foe Rat critical:bite")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('derived = { a = "b", b = "a" }', "derived.a: b is not known here"),
        ('derived = { a = "1d6" }', "only a start and hp can be rolled"),
        ('hp = "hp + 1"', "hp is not known here"),
        ('modifier = "modifier(score)"', "modifier is no lookup"),
        ('numbers = { a = { start = "b" }, b = { start = 1 } }', "b is not known here"),
        ('numbers = { "a b" = 1, a_b = 2 }', "stands twice"),
        ("meters = { a = {} }", "needs a max or a start"),
        ('ratings = { a = "d7" }', "not among its steps"),
        ('triggers = [{ when = "hp == 0" }]', "needs a note"),
        ('triggers = [{ when = "1", label = "x", set = { a = 1 } }]', "a is not hp"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_line(text, cause):
    with pytest.raises(Refusal, match=f"line [78]: .*{cause}"):
        read_game("own", f"{HEAD}[sheet]\n{text}\n", "own.toml")


MORE = """
[sheet.slots]
max = "con // 10"
sizes = { heavy = 2 }
[[sheet.triggers]]
when = "sanity <= max_sanity or slots > max_slots"
label = "rest"
set = { sanity = "sanity + 1", hp = "max_hp", mythos = 1 }
[decks.omens]
base = "cards"
without = ["Spades"]
reversed = true
cards = [{ name = "Crow", count = 2, reversed = "A lie" }]
meanings = { Ace = "Luck" }
"""


def test_a_changed_file_is_refused_or_makes_a_hero_and_deals_cards():
    rng, accepted = random.Random(5), 0
    pieces = re.findall(r'"[^"]*"|\w+|\W', OWN + MORE)
    places = [place for place, piece in enumerate(pieces) if re.match(r'["\w]', piece)]
    spare = [*(pieces[n] for n in places), "[]", "{}", "-1", "1.5", '""', '"1 // 0"', '"0d0"']
    for _ in range(400):
        changed = list(pieces)
        changed[rng.choice(places)] = rng.choice(spare)
        text = HEAD + "".join(changed)
        try:
            read_game("own", text, "own.toml")
        except Refusal as refusal:
            assert re.search(r"line \d+|end of document", str(refusal))
            continue
        accepted += 1
        game, sheet, dice = Preset.of("own", tomllib.loads(text)), Sheet("Ash"), Dice(rng)
        upkeep.start(sheet, game.sheet, dice)
        with suppress(Refusal):
            upkeep.fill_in(sheet, game.sheet, {"con": "0", "mythos": "200"}, {})
        shown = party.figure(sheet, layout=game.sheet)
        assert all(b.least <= sheet.stats[key] <= b.most for key, b in sheet.meters.items())
        assert set(shown.pins) <= set(shown.shown)
        for trigger in holding(sheet, game.sheet):
            assert re.fullmatch(
                r"(/hero Ash( \w+:\S+)+)?", upkeep.offer_line(trigger, sheet, game.sheet)
            )
        for deck in game.decks.values():
            piles = Piles()
            piles.draw(deck, [piles.table] * 2, dice, deck.reversible)
            assert len(piles.left(deck)) == len(deck.cards) - 2
    assert accepted > 20


@pytest.mark.parametrize(
    ("words", "gear"),
    [
        ("sword, shield, and rope", ["sword", "shield", "rope"]),
        ("Ada sword,torch 3,", ["sword", "torch ×3"]),
        ('Ada "sword, rusty"', ["sword, rusty"]),
        ('"sword, rusty", axe (old, blunt)', ["sword, rusty", "axe (old, blunt)"]),
        ("gem worth 1,000 crowns", ["gem worth 1,000 crowns"]),
    ],
)
def test_gear_takes_a_list(game, words, gear):
    play(game, "/hero Ada", f"/gear {words}")
    assert list(figure(game, "Ada").gear) == gear
