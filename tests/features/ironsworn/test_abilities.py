"""Abilities before and after the roll, and the rules that the table of moves brings to play."""

import json

import pytest

from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.truths import roll_option
from soloterm.game import Game
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.store.models.fights import Party
from soloterm.story.party.views.party import counters
from tests.support.ironsworn import SALTMARSH, campaign, published
from tests.support.samples import needs_samples

STRONG, WEAK, MISS = "[6,1,2]", "[3,1,10]", "[1,9,10]"


def labels(game, *lines):
    """The offers that the screen shows after the last of these lines."""
    replies = [game.play(line) for line in lines]
    return [offer.label for offer in (replies[-1].every_offer if replies else game.offers())]


def take(game, label, faces=""):
    line = next(offer.line for offer in game.offers() if offer.label.startswith(label))
    return game.play(f"{line} {faces}")


def stat(game, key):
    return game.view(lambda db: Party.of(db).heroes[0].number(key))


def with_mudlark(tmp_path, words):
    book = SALTMARSH.read_text("utf-8").replace("add +1 and take +1 momentum on a hit", words)
    (tmp_path / "book.json").write_text(book, "utf-8")
    game = campaign(tmp_path, tmp_path / "book.json")
    game.play("/asset mudlark")
    return game


def test_tab_adds_an_ability_and_its_momentum_follows(iron):
    iron.play("/asset mudlark")
    first = iron.complete("/make face danger edge ")[0]
    assert (first.line, first.label) == ("/make face danger edge +mudlark ", "Mudlark +1")
    assert iron.play(f"{first.line}{WEAK}").total == 7
    assert "Mudlark: +1 momentum" in labels(iron)
    with pytest.raises(Refusal, match="adds nothing to this roll of Gather Information"):
        iron.play("/make gather information +mud")


def test_a_reroll_picks_the_best_dice_once_and_takes_back_the_old_result(tmp_path):
    with with_mudlark(tmp_path, "reroll any dice") as game:
        offers = labels(game, "/make face danger edge [6,1,10]")
        assert offers[0] == "Mudlark: reroll the 10 · 80% to do better"
        take(game, "-1 health")
        assert game.play("/amend mudlark [2]").outcomes == ["strong-hit"]
        assert stat(game, "health") == 5
        with pytest.raises(Refusal, match="used on this roll already"):
            game.play("/amend mudlark")
        game.play("/undo")
        assert game.play("/amend mudlark 1 2 [1,9]").outcomes == ["miss"]


def test_a_preset_die_is_declared_before_or_offered_after(tmp_path):
    with with_mudlark(tmp_path, "preset your action die to 5") as game:
        assert game.play("/make face danger edge +mudlark [7,9]").total == 8
        offers = labels(game, "/make face danger edge [1,7,9]")
        assert offers[0] == "Mudlark: action die 5 · miss → weak hit"
        assert game.play("/amend mudlark").total == 8


def test_a_plain_roll_a_third_die_and_a_typed_price(iron):
    assert "Action Roll · +edge · 3+3+1=7" in iron.play(f"/make +edge +1 {WEAK}").text
    assert "vs 2, 4 (9 set aside)" in iron.play("/make gather challenge:3 [3,9,2,4]").text
    assert "vs 9, 9 (2 set aside)" in iron.play("/make gather challenge:3 [3,9,2,9]").text
    assert "A boot is lost" in iron.play("/make pay the price [10]").text


def test_a_stat_alone_is_a_plain_roll_without_a_book_too(game):
    game.play("/set rules ironsworn")
    game.play("/hero Kira 3 2 2 1 1")
    for words in ("+edge", "edge", "action roll edge"):
        assert "Action Roll · +edge · 4+3=7" in game.play(f"/make {words} [4,3,9]").text


def test_ranks_and_a_reset_of_ones_own(iron):
    iron.play("/vow Dredge rank:3-ticks")
    assert "1 box 2 ticks" in iron.play("/mark dredge 2").text
    assert "1 box of quests" in iron.preview("/track Dredge done").text
    iron.play("/hero Kira reset:3 momentum:10")
    iron.play("/make face danger edge [1,8,9]")
    assert "resets to 3" in iron.play("/burn").text


def test_a_card_passes_on_harm_and_is_not_repaired_while_battered(iron):
    assert labels(iron, "/asset otter name:Pip", "Pip -5")[0] == "-2 momentum"
    assert labels(iron, "/asset punt", "/asset punt integrity:-5 battered:yes")[0] == "-1 momentum"
    with pytest.raises(Refusal, match="battered, so integrity cannot rise"):
        iron.play("Punt +1")
    assert "integrity 2/4" in iron.play("/asset punt integrity:2").text


def test_momentum_past_its_least_clears_one_unit_of_progress(iron):
    iron.play("/vow Dredge rank:formidable")
    iron.play("/mark dredge 3")
    assert "/mark Dredge -1" in [offer.line for offer in iron.play("momentum -10").offers]


def test_a_closed_track_says_so_and_a_bond_keeps_its_rank(iron):
    for line in ("/track Ana rank:d kind:connection", "/track Ana done", "/track Ana rank:f"):
        iron.play(line)
    assert "closed, bond forged formidable connection" in iron.play("/track").text
    assert not iron.view(tracks.open_tracks)


def own_ruleset(tmp_path):
    rules = {
        "stats": {key: {"label": key} for key in ("brawn", "guile", "lore")},
        "condition_meters": {"vigour": {"label": "vigour", "max": 4, "value": 4}},
    }
    book = json.loads(SALTMARSH.read_text("utf-8").replace("saltmarsh", "dusk"))
    (tmp_path / "dusk.json").write_text(json.dumps(book | {"rules": rules}), "utf-8")
    return tmp_path / "dusk.json"


def test_a_ruleset_that_came_unasked_gives_way_and_the_new_one_has_its_own_stats(iron, tmp_path):
    iron.play(f"/import {SALTMARSH}")  # which puts it in the library
    with Game.create(tmp_path / "new.solo", "New", "ironsworn") as game:
        assert "takes the place of" in game.play(f"/import {own_ruleset(tmp_path)}").text
        sheet = "Vee · brawn 3 · guile 2 · lore 1 · momentum 2/10 · vigour 4/4"
        assert game.play("/hero Vee 3 2 1").text == sheet


@needs_samples
def test_an_evening_of_starforged(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        assert game.play("/vow Find Tam rank:d").offers[0].line == "/make swear an iron vow "
        zone = "/table oracle_rollable:starforged/derelict/zone/starship [1]"
        assert "Community" in game.play(zone).text
        assert "keep Community" not in labels(game, zone)
        game.play("/asset starship")
        assert "2 ticks on discoveries" in labels(game, "/make make a discovery")

        game.play("/make set a course [1,1,10]")
        take(game, "two smaller costs")
        assert take(game, "Starship -1 integrity").offers[0].label == "-1 momentum"
        take(game, "-1 supply")
        assert labels(game)[0] == "Withstand Damage"

        game.play("/asset starship battered:yes")
        game.play(f"/make repair wits {STRONG}")
        for label in ("in the field", "Starship no longer battered", "Starship +1 integrity"):
            take(game, label)
        assert not any("repair" in label or "Starship" in label for label in labels(game))

        assert labels(game, "/make begin the scene")[0] == "name the objective"
        assert "Tension 0/4" in game.play("/track Heist kind:scene-challenge rank:d").text
        for _ in range(2):
            game.play("/make face danger edge [1,9,9]")
            take(game, "Tension +2")
        assert labels(game)[:2] == ["Pay the Price", "Finish the Scene: Heist"]
        game.play("/make finish the scene [9,10]")
        take(game, "close Heist")
        assert not game.view(counters)

        game.play("/asset kinetic")
        game.play("/asset kinetic 2 cost:0")
        offers = labels(game, "/make face danger edge [1,5,9]")
        assert offers[:2] == ["Pay the Price", "Kinetic: +2 · miss → weak hit · -3 momentum"]
        assert labels(game, "/amend kinetic2")[0] == "Kinetic: -3 momentum"


@needs_samples
def test_any_roll_in_a_classic_fight_moves_the_initiative(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0")) as game:
        for face, option in ((64, 1), (80, 2)):  # the file's ranges for this truth overlap
            truth = game.view(in_use).truths["truth:classic/mysticism"]
            assert roll_option(truth, Dice(typed=[str(face)])) == option
        offers = labels(game, "/foe bear", f"/make face danger edge {STRONG}")
        assert offers[0] == "+1 momentum, has initiative"
        offers = labels(game, "/accept", f"/make secure edge {WEAK}")
        assert offers[0] == "+1 momentum, lacks initiative"
        offers = labels(game, "/mark bear 9", f"/make strike iron {WEAK}", "/accept")
        assert offers[:2] == ["Clash", "Face Danger"]
        assert labels(game, "/rest")[:2] == ["Make Camp", "Sojourn"]
        game.play("/make turn the tide")
        game.play("/accept")
        assert game.play(f"/make strike iron {WEAK}").total == 6
        assert "Earlier move: +1 momentum" in labels(game)


@needs_samples
def test_a_fugitive_may_take_a_strong_hit_until_the_clock_is_full(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        game.play("/asset fugitive")
        assert not any("Fugitive" in o for o in labels(game, f"/make face danger edge {STRONG}"))
        for dice in (MISS, WEAK, MISS, WEAK):
            game.play(f"/make face danger edge {dice}")
            assert take(game, "Fugitive: improve the result").outcomes == ["strong-hit"]
            take(game, "Fugitive: Fugitive +1 clock")
        assert not any("Fugitive" in o for o in labels(game, f"/make face danger edge {MISS}"))


def test_challenge_starts_a_scene_challenge(iron):
    reply = iron.play("/challenge Talk down the clan dangerous")
    assert "Talk down the clan · dangerous scene challenge" in reply.text
