"""Every word of a command is read as what it means, or refused. None slips into a name."""

import pytest

from soloterm.engine.arguments import AnyName, Choice, Name, Word, parameters, split
from soloterm.engine.play import Play
from soloterm.engine.registry import registry
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from tests.support.samples import sample


def test_no_command_takes_a_choice_a_modifier_or_a_key_into_a_name(game):
    tried = 0
    with game.store.reading() as db:
        play = Play(db, Dice(), game.path)
        for action in registry().actions.values():
            declared = parameters(action.args)
            name = next((p for p in declared if isinstance(p.arg, Name)), None)
            if name is None or isinstance(name.arg, AnyName):
                continue
            lead = "1 " * sum(isinstance(p.arg, Word) for p in declared[: declared.index(name)])
            loose = ["+2", "-1", "zork:1"]
            for option in (p for p in declared if not p.positional):
                is_switch = option.values == ("yes", "no")
                loose += [option.key] if is_switch else option.values
                if isinstance(option.arg, Choice):
                    loose += set(option.arg.choices(play, "")) - {"none", "off"}
            for word in loose:
                tried += 1
                quoted = split(play, f'{lead}"Zed {word}"', action.args)
                assert quoted[name.key] == f"Zed {word}"
                try:
                    values = split(play, f"{lead}Zed {word}", action.args)
                except Refusal as refusal:
                    assert word in str(refusal)
                else:
                    assert values[name.key] == "Zed", f"/{action.name} Zed {word}"
    assert tried > 250


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/react Col friendly +1", "/react Col stance:friendly mod:+1"),
        ("/react friendly Col", "/react Col stance:friendly"),
        ("/react Col stance: friendly", "/react Col stance:friendly"),
        ("/hero Pip thief hp 8 ac=5", "/hero Pip class:thief hp:8 ac:5"),
        ("/hero Pip hp:8 thief", "/hero Pip class:thief hp:8"),
        ("/foe 3 rats", "/foe rat count:3"),
        ("/foe rat x3", "/foe rat count:3"),
        ("/foe wolves 2 hp:4", "/foe Wolf count:2 hp:4"),
        ("/foe 2d4 goblins", "/foe Goblin count:2d4"),
        ("/foe Orc Brute", '/foe "Orc Brute"'),
        ("/clock 6 Flood", "/clock Flood 6"),
        ("/damage 3 to orc", "/damage orc 3"),
        ("/heal Pip 1d8 + wis", "/heal Pip 1d8+wis"),
        ("/attack orc +2 by Pip", "/attack orc bonus:+2 by:Pip"),
        ("/rename Pip to Pippin", "/rename Pip Pippin"),
        ("/scene A moment of rest", '/scene "A moment of rest"'),
        ("/scene The Final Conflict", '/scene "The Final Conflict"'),
        ("/wander noise", "/wander noise:yes"),
        ("/share 200", "/share gold:200"),
    ],
)
def test_loose_words_mean_their_options(game, typed, meant):
    one, other = game.understand(typed), game.understand(meant)
    assert (one.name, one.values) == (other.name, other.values)


@pytest.mark.parametrize(
    ("line", "way_out"),
    [
        ("/react Col frendly", "“frendly”.*stance:friendly"),
        ("/react Col hostile", "/react Col unfriendly"),
        ("/react Col +1 for the bribe", r"mod:\+1"),
        ("/hero Di spot:60 library use:70", "“library”.*library-use:70"),
        ("/hero Bo class:magic user", 'class:"magic user"'),
        ("/hero Ash sanity 50", "sanity:50"),
        ("/foe snail 2", "count:2"),
        ("/scene A short rest", 'objective:rest.*"A short rest"'),
        ("/scene Mill objectiv:rest", "objective:rest"),
    ],
)
def test_a_doubtful_word_is_refused_with_a_way_out(game, line, way_out):
    with pytest.raises(Refusal, match=way_out):
        game.play(line)


def test_a_name_that_exists_is_read_whole(game):
    game.play('/element "Sword +1" kind:item')
    assert game.play("/about Sword +1").text.startswith("Sword +1")
    game.play("/element the ferryman")
    game.play("/element Ferryman's hut")
    assert game.play("/about ferryman").text.startswith("the ferryman")


def test_a_reaction_takes_its_stance_and_modifier(game):
    game.play("/set rules solus")
    assert game.play("/react Col friendly [4,4]").total == 10
    assert game.play("/react Col +1 [4,4]").total == 9


def test_sheets_roll_scores_once_and_say_what_is_a_note(game):
    game.play("/set rules solus")
    assert "str 12" in game.play("/hero Odo str:3d6 [3,4,5]").text
    assert "8/8 · wounds 0/3" in game.play("/hero Ash hp:8 wounds:0/3").text
    assert "8/8 · wounds 1/3" in game.play("/hero Ash wounds:1/3").text
    for line in ("/hero Ash immune:fire", "/hero Ash hpp:8", "/foe Orc colour:green"):
        assert "only a note" in game.play(line).text
    assert "Note" not in game.play("/hero Ash ac:5 class:thief climb:3").text


def test_any_amount_takes_any_sum(game):
    for line in ("/set rules d20", "/hero A hp:1/40 dex:16 wis:14 level:3 init:20"):
        game.play(line)
    assert "7/40" in game.play("/heal A 1d8+wis a prayer [4]").text
    assert "12/40" in game.play("/heal A 2+level").text
    assert "15/40" in game.play("/heal A level").text
    assert "has 3 temporary" in game.play("/temp A 1d4+wis [1]").text
    game.play("/foe Ogre hp:50 ac:18 init:1")
    game.play("/fight")
    assert "44/50" in game.play("/attack bonus:5+1d4 damage:3d6+dex [3,10,1,1,1]").text
    assert game.play("/condition ogre prone for 2 rounds").text == "Ogre is prone for 2 rounds"
    game.play("/done")
    assert game.preview("/flee").lead == "Ogre flees"


def test_a_command_s_own_verbs_and_numbers(game):
    game.play("/thread Find the carter")
    assert game.play("/thread resolved carter").text == "Resolved: Find the carter"
    assert game.play("/objective 4").outcomes == ["social"]
    game.play("/hero Pip")
    assert game.play("/gear add rope x2").text == game.play("/gear rope 2").text
    game.play("/region Marches")
    assert game.understand("/go nw").name == "travel"


def test_the_player_s_table_wins_over_one_of_ours(game):
    game.play("/savetable The Toll Bridge: a; b")
    assert game.play("/table toll").text.startswith("The Toll Bridge")


def test_starforged_rolls_its_own_people_and_settlements(game):
    book = sample("datasworn/starforged-0.2.0.json")
    game.play("/set rules ironsworn")
    game.play(f"/import {book}")
    hanne = game.play("/npc Hanne").text
    assert "Hanne\nfirst look: " in hanne
    assert "\nrole: " in hanne
    assert "authority: " in game.play("/table settlement").text
