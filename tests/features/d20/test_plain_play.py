"""Lines as a 5e player types them in an evening, and the rules that such an evening meets."""

import pytest

from soloterm.features.d20.importers.english import read_action
from tests.support.fights import figure, offered
from tests.support.playing import play, refused, texts


@pytest.fixture
def game(game):
    play(
        game,
        "/set rules d20",
        "/hero Ilse high elf wiz 3 str 8 dex 16 con 13 int 16",
        "/hero Tam half-elf life cleric level 3, con 14 with a mace, scale mail and shield",
        "/hero Brand fig 3",
    )
    return game


def test_a_hero_is_made_from_plain_words(game):
    assert figure(game, "Ilse").hp == 17
    said = game.play("/sheet").text
    assert "race high elf · class wizard" in said and "dex 16 (+3)" in said
    assert "Carries mace, scale mail, shield" in said and "class fighter" in said


def test_each_item_of_a_list_has_its_own_sign(game):
    game.play("/hero Ilse spells:Web,Light,Bless")
    said = game.play("/hero Ilse spells:+Shield,+Sleep,-web,light").text
    assert "Ilse's spells: Bless, Shield, Sleep." in said
    assert "Choose Bless" in refused(game, "/hero Ilse spells:-Web")
    assert "one sign" in refused(game, "/hero Ilse spells:++Web")
    assert "Web" not in game.play("/spells Ilse").text


@pytest.mark.parametrize(
    "line",
    [
        "/check stealth 12 all",
        "/check stealth everyone vs 12",
        "/check group stealth 12",
        "all stealth 12",
    ],
)
def test_a_group_check_can_be_asked_in_any_order(game, line):
    assert "3 of 3 succeed" in game.play(f"{line} [15,15,15,15,15]").text


def test_a_check_needs_no_command(game):
    assert "Ilse: past Tam · d20+3 vs 12" in game.play("stealth 12 past Tam").text
    assert "Brand: the darts · d20+1 vs 13" in game.play("Brand dex save 13 the darts").text
    assert game.play("/check arcana 12 Brand").text.startswith("Brand: arcana")
    for story in ("History 12 years ago was kind", "Survival 10 long days out was hard."):
        assert game.preview(story).command == "write"
    assert game.preview("Brand stealth 7").command == "write"  # it may be his bonus


def test_xp_is_shared_unless_it_is_for_each(game):
    assert "Tam · xp 1400" in game.play("/xp 1,500").text
    assert "Tam · xp 1500" in game.play("/xp 100 each").text
    assert game.play("/xp Tam 50").text == "Tam · xp 1550"
    assert "one amount" in refused(game, "/xp lots")


def test_preserve_life_raises_nobody_above_half(game):
    game.play("Tam -1")
    assert "below half" in refused(game, "/act preserve life")
    play(game, "Ilse -10", "Tam -19", "Brand -26", "/act preserve life")
    assert [figure(game, name).hp for name in ("Ilse", "Tam", "Brand")] == [8, 10, 10]


def test_a_short_rest_writes_its_dice_in_the_journal(game):
    play(game, "Brand -8", "/short rest [6]")
    assert "regains 8 (d10: 6 + 2)" in texts(game)[-1]


def test_a_ghoul_spares_elves_but_not_half_elves(game):
    play(game, "/foe ghoul", "/fight [20,19,18,1]")
    assert "needs no save" in game.play("/attack Ilse by:g with:claws [19,1,1]").text
    assert "Tam is paralyzed" in game.play("/attack Tam by:g with:claws [19,1,1,1]").text


def test_an_imported_save_keeps_its_exceptions():
    claws = read_action(
        "Claws",
        "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 7 (2d4 + 2) slashing "
        "damage. If the target is a creature other than a dwarf or undead, it must succeed on a "
        "DC 10 Constitution saving throw or be stunned for 1 minute.",
    )
    assert claws.save.never == ("dwarf", "undead") and claws.plays_in_full


def test_one_dying_hero_of_three_is_no_reason_to_flee(game):
    play(game, "/foe ogre count:2", "/fight [1,20,19,3,2]", "/damage Ilse 17")
    assert offered(game)[0].startswith("/cast healing word")
    game.play("/damage Brand 28")
    assert offered(game)[0] == "/flee all"


def test_spells_are_learnt_by_their_own_names(game):
    game.play("/hero Ilse spells:web")
    assert "spells: Web, Sleep, Mage Hand." in game.play("/hero Ilse spells:+sleep,mage hand").text
    assert "Mage Hand, Misty Step." in game.play("/learn Ilse misty step").text
    assert "No spell" in refused(game, "/learn Ilse frog")
    assert "room for 7 spells" in game.play("/hero Ilse int:18").text
