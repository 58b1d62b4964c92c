"""What a party meets on its way to second level: turns, thieves, gear and guarded hoards."""

import re

import pytest

from soloterm.features.dungeons.rules import hidden
from soloterm.features.dungeons.rules.model import Trap
from soloterm.store import named_rows
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from tests.support.playing import play, refused


@pytest.fixture
def party(game):
    play(game, "/set rules solus", "/set wandering off", "/count gold 995")
    play(game, "/hero Ash hp:9 class:fighter init:20", "/hero Bo hp:6 class:priest init:10")
    return game


def gold(game):
    return game.view(lambda db: named_rows.named(db, Counter, "gold").value)


def hero(game, name):
    return game.view(lambda db: Party.of(db).hero_named(name))


def acting(game):
    return game.view(lambda db: Party.of(db).fight.active.name)


def test_an_attack_by_whoever_is_next_takes_their_turn(party):
    play(party, "/foe Rat hp:50 init:1", "/fight", "/attack rat [1]")
    reply = play(party, "/attack Bo rat [1]")
    assert "Bo attacks Rat" in reply.text
    assert acting(party) == "Bo"
    assert reply.every_offer[0].label == "next: Rat acts"


def test_an_early_attack_is_not_offered_again(party):
    play(party, "/foe Rat hp:50 init:1", "/fight", "/attack rat by:Bo [1]")
    assert acting(party) == "Ash"
    reply = play(party, "/done then:play")
    assert acting(party) == "Bo"
    assert "attacks" not in reply.text
    assert reply.every_offer[0].label == "next: Rat acts"


@pytest.mark.parametrize(
    ("style", "face", "left", "xp"), [("sneaky", 8, 895, 50), ("cowardly", 1, 995, 62)]
)
def test_a_thief_takes_coin_and_earns_no_xp(party, style, face, left, xp):
    play(party, f"/foe Imp hd:1 hp:5 init:30 style:{style}", f"/fight [{face}]", "/flee imp")
    play(party, "/endfight", "/share gold:100")
    assert (gold(party), hero(party, "Ash").number("xp")) == (left, xp)


@pytest.mark.parametrize("name", ["ruby worth 900 gp", "ruby worth 900", "ruby (worth 900 gold)"])
def test_an_item_sells_for_the_worth_in_its_name(party, name):
    play(party, "/town Ford", f"/item {name}", "/sell ruby", "/share")
    assert (gold(party), hero(party, "Ash").number("xp")) == (1895, 450)


def test_a_two_handed_sword_leaves_no_hand_for_a_shield(party):
    play(party, "/town Ford", "/buy shield", "/buy two-handed sword Ash")
    assert hero(party, "Ash").number("ac") == 9
    play(party, "/sell Ash's two-handed sword")
    assert hero(party, "Ash").number("ac") == 8


def test_a_class_limits_gear_and_gifts_change_both_sheets(party):
    play(party, "/town Ford", "/buy sword", "/buy chain mail", "/buy 50' rope")
    assert "Bo is a priest, and cannot use sword" in str(refused(party, "/buy sword for Bo"))
    play(party, "/give chain mail to Bo", "/give Bo sword")
    ash, bo = hero(party, "Ash"), hero(party, "Bo")
    assert (ash.gear, ash.number("ac"), bo.number("ac")) == ({"rope": 1}, 9, 5)
    assert bo.text("damage", "1d6") == "1d6"


def test_a_hireling_hands_back_what_they_carry(party):
    play(party, "/town Ford", "/hire torchbearer")
    name = party.view(lambda db: Party.of(db).heroes[-1].name)
    play(party, f'/buy rope who:"{name}"', f"/retire {name}")
    assert hero(party, "Ash").gear == {"rope": 1}


def test_a_cleric_gains_a_spell_with_second_level(party):
    play(party, "/share gold:1800", "/level Bo")
    assert "Bo casts Cure light wounds" in play(party, "/cast cure light wounds").text
    assert "Bo reaches level 2" in str(play(party, "/find reaches").show)


@pytest.mark.parametrize("line", ["/generate hero magic user", "/generate hero Mo magic user"])
def test_a_class_in_two_words_is_no_name(party, line):
    play(party, line)
    made = party.view(lambda db: Party.of(db).heroes[-1])
    assert made.text("class") == "magic-user"
    assert "user" not in made.name


def test_help_on_the_games_name_says_how_to_play(party):
    assert party.play("/help solus").show.title == "Rules"


def test_an_attack_on_a_foe_in_a_foes_turn_is_the_next_heros(party):
    play(party, "/foe Rat count:2 hp:50 init:30 style:cowardly", "/fight [4]")
    assert "on the same side" in refused(party, "/attack r2")
    play(party, "/done [4]")
    assert "Ash attacks Rat 1" in play(party, "/attack rat 1 [1]").text
    assert "Rat 2 attacks Rat 1" in play(party, "/attack r1 by:r2 [1]").text


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("/attack rat", "1d10"),
        ("/attack rat with sling", "1d6"),
        ("/attack rat with:axe", "1d8"),
        ("Ash attacks the rat with his sling", "1d6"),
    ],
)
def test_a_named_weapon_deals_its_own_damage(party, line, dice):
    play(party, "/town Ford", "/buy two-handed sword", "/buy battle axe", "/buy sling")
    play(party, "/foe Rat hp:50 init:1", "/fight")
    assert f"hit · {dice}: 3" in play(party, f"{line} [20,3]").text


def test_goods_and_heroes_are_known_by_other_spellings(party):
    play(party, '/hero "Old Mo" hp:4', "/town Ford", "/buy 2 flasks of oil for Mo")
    play(party, "/buy chainmail for Mo")
    assert hero(party, "Old Mo").gear == {"oil flask": 2, "chain mail": 1}


def test_the_armour_that_nobody_wears_is_the_one_sold(party):
    play(party, "/town Ford", "/buy chain mail who:all", "/buy plate for Bo", "/sell chain mail")
    assert [*hero(party, "Ash").gear, *hero(party, "Bo").gear] == ["chain mail", "plate mail"]


def test_several_are_hired_at_once_and_one_dismissed(party):
    play(party, "/town Ford", "/hire 2 guards")
    name = party.view(lambda db: Party.of(db).heroes[-1].name)
    play(party, f"/dismiss {name}")
    assert (gold(party), party.view(lambda db: len(Party.of(db).heroes))) == (955, 3)


def test_the_inns_name_is_not_offered_as_an_element(party):
    play(party, "/town Ford", '/element Ford inn:"The Goat and Ladder"')
    for _ in range(4):
        assert not any("Goat" in each.label for each in play(party, "/rest").every_offer)


def test_a_share_and_a_level_show_their_figures(party):
    play(party, "/foe Rat hd:1 hp:1 init:1", "/fight", "/attack [20,3]", "/endfight")
    assert "2,025 XP in all, of which the foes bring 25" in play(party, "/share gold:2000").text
    play(party, "/hero Ash level:2 hp:+1d8 [5]")
    assert "Ash reaches level 2, and gains 5 HP" in str(play(party, "/find reaches").show)


def test_help_that_comes_at_once_names_no_round(party):
    play(party, "/foe Imp hp:5 init:30 style:cowardly", "/fight [2]")
    with party.store.writing() as db:
        (kept := Party.of(db)).fight.active.intent.move = "call-help"
        kept.save()
    play(party, "Does help come? [1]")
    assert "as soon as this turn ends" in play(party, "1d4 rounds until help comes [1]").text
    assert "Help arrives" in play(party, "/done").text


def test_a_number_after_party_rolls_that_many(game):
    play(game, "/set rules solus", "/party 3")
    assert game.view(lambda db: len(Party.of(db).heroes)) == 3


@pytest.mark.parametrize(
    ("level", "foe", "faces", "statuses"),
    [
        (1, "Skeleton", "[3,3]", ["up"] * 3),
        (1, "Skeleton", "[3,4,1,1]", ["fled", "fled", "up"]),
        (1, "Zombie", "[4,4]", ["up"] * 3),
        (1, "Ghoul", "[5,6,2,1]", ["fled"] * 3),
        (2, "Barrow Wight", "[5,6,2,1]", ["fled"] * 3),
        (3, "Skeleton", "[1,1]", ["fled", "fled", "up"]),
        (4, "Skeleton", "[1,1]", ["down", "down", "up"]),
        (1, "Husk undead:2", "[4,5,6,6]", ["fled"] * 3),
    ],
)
def test_a_cleric_turns_the_undead(party, level, foe, faces, statuses):
    play(party, f"/hero Bo level:{level}", f"/foe {foe} count:3 hp:20 init:1", "/fight")
    assert "/repel by:Bo" in [each.line for each in play(party, "/attack [1]").every_offer]
    reply = play(party, f"/turn undead {faces}")
    foes = party.view(lambda db: Party.of(db).fight.side(hero=False))
    assert [unit.sheet.status for unit in foes] == statuses
    assert not any("Bo" in each.label for each in reply.every_offer)
    if "up" in statuses:
        assert "already tried" in refused(party, "/turn undead")


@pytest.mark.parametrize(
    ("foe", "line", "cause"),
    [
        ("Orc", "/turn undead", "No foe here is undead"),
        ("Barrow Wight", "/turn undead", "too strong"),
        ("Zombie", "/turn the zombies by:Ash", "Ash is not one"),
    ],
)
def test_turning_is_refused_with_its_cause(party, foe, line, cause):
    play(party, f"/foe {foe} init:1", "/fight")
    assert cause in refused(party, line)


def test_turning_can_be_asked_for_in_plain_words(party):
    play(party, "/foe Zombie init:1", "/fight", "/attack [1]")
    assert "Bo fails to turn" in play(party, "Bo turns undead [1,1]").text


@pytest.mark.parametrize(("words", "given"), [("arrows", 20), ("all arrows", 20), ("an arrow", 1)])
def test_a_plural_gives_them_all(party, words, given):
    play(party, "/town Ford", "/buy arrows", f"/give {words} to Bo")
    assert hero(party, "Bo").gear == {"arrows": given}


def test_a_sale_from_several_packs_is_not_refused_for_the_smallest(party):
    play(party, "/town Ford", "/buy arrows", "/give 1 arrow to Bo", "/sell all arrows")
    assert (gold(party), hero(party, "Ash").gear, hero(party, "Bo").gear) == (992, {}, {})


@pytest.mark.parametrize("line", ["/use holy water", "/use the water on the ghoul", "/drop water"])
def test_an_item_is_used_by_whoever_carries_it(party, line):
    play(party, "/gear Bo holy water", line)
    assert hero(party, "Bo").gear == {}


def test_a_draught_offers_its_dice_to_whoever_is_hurt(party):
    play(party, "/gear Bo healing draught (2d6+2 HP)", "Ash -8")
    offer = play(party, "/use draught").every_offer[0]
    play(party, f"{offer.line} [1,2]")
    assert hero(party, "Ash").hp == 6


def test_part_of_a_name_or_a_slip_makes_no_new_place(party):
    play(party, "/town Ashford", "/buy a 10 foot pole", "/dungeon Adder Barrow", "/leave")
    assert "Did you mean Ashford?" in refused(party, "/town ashfrod")
    assert "Did you mean Adder Barrow?" in refused(party, "/dungeon ader barrow")
    assert "Returned to Adder Barrow" in play(party, "/dungeon barrow").text


@pytest.mark.parametrize(
    ("words", "classes"),
    [
        ("2 fighters and a cleric", ["fighter", "fighter", "cleric"]),
        ("of two thieves", ["thief", "thief"]),
        ("fighter, magic-user", ["fighter", "magic-user"]),
    ],
)
def test_a_party_can_be_listed_by_class(game, words, classes):
    play(game, "/set rules solus", f"/generate party {words}")
    assert [each.text("class") for each in game.view(lambda db: Party.of(db).heroes)] == classes


def test_a_foe_never_says_that_an_unhurt_target_is_hurt(party):
    play(party, "/foe Imp hp:5 init:30 style:sneaky")
    party.play("/fight [3]")
    told = [party.play("/tactic imp [3]").text for _ in range(30)]
    assert not any("whoever is hurt" in text for text in told)
    assert any("nobody is hurt yet" in text for text in told)


@pytest.mark.parametrize("line", ["/attack rat with oil", "Ash throws oil at the rat"])
def test_burning_oil_deals_a_d8_and_is_used_up(party, line):
    play(party, "/gear Ash oil flask 2", "/foe Rat hp:50 ac:9 init:1", "/fight")
    assert "Rat takes 8 damage" in play(party, f"{line} [19,8]").text
    assert hero(party, "Ash").gear == {"oil flask": 1}
    assert "Bo has no oil" in refused(party, "/attack rat with oil by:Bo")
    play(party, "/attack rat with oil by:Ash [1]")
    assert not hero(party, "Ash").gear


@pytest.mark.parametrize(("gear", "bearer"), [("Ash lantern", "Ash"), ("Bo shield", "Ash")])
def test_the_light_is_always_with_the_same_hero(party, gear, bearer):
    play(party, f"/gear {gear}", "/foe Imp hp:5 init:1 style:sneaky", "/fight")
    told = "\n".join(play(party, "/tactic imp [3]").text for _ in range(60))
    assert set(re.findall(r"(\w+) \(whoever carries the light", told)) == {bearer}


def test_a_command_is_not_taken_for_a_title(party):
    assert "second command" in refused(party, "/scene /cast cure on Bo")
    play(party, '/scene "/cast cure on Bo"')


def test_xp_left_over_from_a_share_is_not_credited_to_the_foes(party):
    play(party, "/share gold:101")
    play(party, "/foe Rat hd:1 hp:1 init:1", "/fight", "/attack [20,3]", "/endfight")
    said = play(party, "/share gold:100").text
    assert "126 XP in all, of which the foes bring 25." in said
    assert "1 XP left over" in said
    assert hero(party, "Ash").number("xp") == 50 + 63


def test_darts_hit_the_first_two_in_line(party, monkeypatch):
    darts = Trap("Darts", "A volley does d4 damage to each of the first two in line.")
    monkeypatch.setattr(hidden, "new_trap", lambda *_: darts)
    monkeypatch.setattr(hidden, "damage_of", lambda _: "3")
    play(party, '/hero "Old Cy" hp:5', "/dungeon Vault")
    offer = play(party, "/trap contact:yes [1]").every_offer[0]
    play(party, offer.line)
    assert [hero(party, name).hp for name in ("Ash", "Bo", "Old Cy")] == [6, 3, 5]
