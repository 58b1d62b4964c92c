"""/generate: whole things, their fields, a party and an heir."""

import random
import tomllib

import pytest

from soloterm.content.bundled import Bundled
from soloterm.content.data_files import DATA, read_data
from soloterm.content.game_files import checked_game, read_game
from soloterm.content.generators import default_generators, generators_of
from soloterm.content.presets import preset
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.formulas import BUILT_IN
from soloterm.rules.games.generators import Rolling
from soloterm.rules.tables.rolling import draw
from soloterm.store import named_rows
from soloterm.store.models import lists
from soloterm.store.models.counters import Counter
from soloterm.store.models.fields import fields_of
from soloterm.store.models.fights import Party

HEADING = '[source]\ncredit = "c"\nterms = "t"\n[preset]\ntitle = "T"\nsummary = "s"\n'


def fields(game, name):
    return game.view(lambda db: fields_of(db, lists.named(db, lists.Element, name).id))


def sheet(game, name):
    return game.view(lambda db: Party.of(db).hero_named(name))


def counter(game, name):
    return game.view(lambda db: named_rows.named(db, Counter, name).value)


def offered(game):
    return [offer.line for offer in game.offers()]


def rolled(generator, seed, **given):
    tables = Bundled()
    dice = Dice(random.Random(seed))
    rolling = Rolling(generator, dice, tables, lambda n, d: draw(tables, n, d).text, BUILT_IN)
    return rolling.fill(given, generator.fields)


@pytest.mark.parametrize("path", sorted((DATA / "generators").glob("*.toml")), ids=lambda p: p.stem)
def test_the_bundled_generators_pass_the_checks_of_an_import(path):
    written = read_data(f"generators/{path.name}")["generators"]
    assert checked_game("mine", tomllib.loads(HEADING) | {"generators": written}).generators


@pytest.mark.parametrize("rules", ["one-page", "solus", "yoma"])
def test_every_field_of_each_game_gives_finished_words(rules):
    known = default_generators() | generators_of(preset(rules))
    for kind in ("npc", "place", "settlement", "hero"):
        for seed in range(12):
            values = rolled(known[kind], seed)
            assert values.keys() == known[kind].fields.keys()
            assert not set("{}|‹") & set("".join(values.values()))


def test_a_solus_heros_numbers_follow_the_manual():
    hero = generators_of(preset("solus"))["hero"]
    armour = {"none": 9, "leather armour": 7, "chain mail": 5, "plate mail": 3}
    for seed in range(60):
        made = rolled(hero, seed)
        die = {"fighter": 8, "cleric": 6}.get(made["class"], 4)
        con, dex = ((int(made[key]) >= 15) - (int(made[key]) <= 6) for key in ("con", "dex"))
        assert die // 2 < int(made["hp"]) - con <= die
        assert int(made["ac"]) == armour[made["armour"]] - (made["shield"] == "shield") - dex


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('a = "{b}"\nb = { formula = "a + 1" }', "in a loop: a → b → a"),
        ('a = "{sise}"\nsize = "1"', "a reads sise, and there is no such field"),
        ('a = { formula = "b + 1" }', "b is not known here"),
        ('a = { table = "nowhere" }', "there is no table nowhere"),
        ('a = { dice = "d6", table = "x" }', "both table and dice"),
        ('a = { by = "a" }', "by and cases go together"),
        ('a = { dice = "d6", to = "gear" }', "only a hero has gear"),
        ('a = { dice = "d6", later = true }\nb = "{a}"', "needs later too"),
        ('count = "1"', "needs another name"),
    ],
)
def test_a_faulty_generator_is_refused_with_its_cause(written, cause):
    with pytest.raises(Refusal, match=r"g\.toml, line \d+: generators\.ship") as refused:
        read_game("g", f"{HEADING}[generators.ship.fields]\n{written}\n", "g.toml")
    assert cause in str(refused.value)


def test_a_field_waits_for_a_later_one_and_takes_the_first_row_that_holds():
    text = """[generators.ship.fields]
    feel = { rows = [{ when = "deck_hands > 3", text = "{deck-hands} crowd it" }], text = "roomy" }
    deck-hands = { dice = "d6" }"""
    ship = read_game("g", HEADING + text, "g.toml").generators["ship"]
    feels = [rolled(ship, 0, **{"deck-hands": str(face)})["feel"] for face in (3, 4)]
    assert feels == ["roomy", "4 crowd it"]


def test_one_field_is_rolled_again_and_only_its_dependants_follow(game):
    game.play("/generate settlement Gullwick size:town mark:{d6}")
    before = fields(game, "Gullwick")
    assert before["mark"] == "{d6}"
    game.play("/generate gullwick again:inn")
    assert [k for k, value in fields(game, "Gullwick").items() if value != before[k]] == ["inn"]
    game.play("/undo")
    game.play("/generate Gullwick size:Ham [1,1,1]")
    after = fields(game, "Gullwick")
    assert (after["size"], after["people"], after["inn"]) == ("hamlet", "40", before["inn"])


def test_a_mentioned_person_keeps_their_fields_and_a_secret_waits(game):
    game.play("/element Hanne trade:pilot")
    game.play("/npc Hanne")
    assert fields(game, "Hanne")["trade"] == "pilot"
    assert "Not yet rolled\n  secret" in game.play("/about Hanne").text
    game.play("/generate Hanne again:secret")
    assert "secret" in fields(game, "Hanne")
    with pytest.raises(Refusal, match="is taken"):
        game.play("/npc Hanne")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/generate ship", "Choose npc, place"),
        ("/generate hero Bo clas:thief", "Did you mean class:"),
        ("/generate hero Bo str:lots", "takes a whole number"),
        ("/generate settlement size:vast", "Choose hamlet, village, town or city"),
        ("/generate hero all", "means other heroes"),
        ("/generate hero Bo gold:-5", "takes no sign"),
        ("/generate hero Bo level:0", "hp would be 0d"),
        ("/generate party Bo", "can name only one"),
        ("/generate 40 npcs", "from 1 to 12"),
    ],
)
def test_a_bad_line_is_refused_and_changes_nothing(game, line, cause):
    with pytest.raises(Refusal, match=cause):
        game.play(line)
    assert not game.view(lists.listed, lists.Element)
    assert not game.view(lambda db: Party.of(db).heroes)


@pytest.mark.parametrize("rules", ["one-page", "solus", "yoma"])
def test_the_first_offer_is_a_party_with_coin_light_and_food(game, rules):
    game.play(f"/begin rules:{rules}")
    game.play(offered(game)[0])
    heroes = game.view(lambda db: Party.of(db).heroes)
    assert len({hero.text("class") for hero in heroes}) == len(heroes) > 2
    assert all(hero.hp > 0 and hero.gear for hero in heroes)
    assert counter(game, "rations") == 7 * len(heroes)
    assert counter(game, "torches") >= 12
    assert counter(game, preset(rules).coin) > 0
    assert game.play("/opening pilgrimage").text.startswith("Scene 1 ")


def test_rolling_again_replaces_gold_and_gear_and_spares_what_play_has_changed(game):
    game.play("/set rules solus")
    game.play("/generate hero Pip the thief gold:30 con:10")
    game.play("/generate Pip again:gold [1,1,1]")
    assert counter(game, "gold") == 6
    game.play("/hero Pip hp:+5")
    game.play("Pip -2")
    before = sheet(game, "Pip")
    game.play("/generate Pip class:fighter")
    after = sheet(game, "Pip")
    assert (after.max_hp, after.lost, after.stats["damage"]) == (before.max_hp, 2, "1d8")
    assert not after.gear.keys() & before.gear.keys()


def test_a_yoma_hero_swaps_one_technique_for_another(game):
    game.play("/set rules yoma")
    assert "Iai Draw (limited" in game.play("/generate ronin Kaede technique:iai").text
    game.play("/generate Kaede again:technique")
    text = game.play("/sheet Kaede").text
    assert "Helmet Splitter" in text
    assert "Iai" not in text


def test_an_heir_is_offered_once_above_ground_and_inherits_what_was_found(game):
    heir = "/generate hero heir:Pip"
    for line in ("/set rules solus", "/generate thief Pip", "/generate cleric", "/gear Pip idol"):
        game.play(line)
    game.play("/dungeon Barrow")
    game.play("/hero Pip status:dead")
    assert heir not in offered(game)
    game.play("/leave")
    assert heir in offered(game)
    new = sheet(game, game.play(heir).headline)
    assert (new.text("class"), new.gear["idol"], new.gear["lock picks"]) == ("thief", 1, 1)
    assert "idol" not in sheet(game, "Pip").gear
    assert heir not in offered(game)


@pytest.mark.parametrize(
    "line", ["roll up a party", "make a new npc", "generate a town", "roll a hero called Pip"]
)
def test_plain_words_ask_for_it(game, line):
    assert game.understand(line).name == "generate"
