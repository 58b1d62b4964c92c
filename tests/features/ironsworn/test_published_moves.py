"""Every move of the published books can be found and made."""

import random

import pytest

from soloterm.engine import parser
from soloterm.engine.play import Play
from soloterm.features.ironsworn.commands import move_reading
from soloterm.features.ironsworn.commands.move_reading import line_for
from soloterm.features.ironsworn.commands.track_lookup import last_move
from soloterm.features.ironsworn.rules.hero import HeldAsset, IronswornSheet
from soloterm.features.ironsworn.rules.rolls import RESULTS
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from tests.support.ironsworn import campaign, published
from tests.support.samples import needs_samples

pytestmark = needs_samples


def make(play, move):
    """By its line, and in the first way that Tab would offer."""
    line = line_for(play, move)
    if line.endswith(" "):
        attempt = move_reading.read(play, line.removeprefix("/make "))
        line += attempt.ways[0].word if attempt.ways else ""
    reply = parser.perform(play, parser.read(play, line))
    _, record = last_move(play)
    assert record.name == move.name
    assert (record.result in RESULTS) == (move.roll_type != "no_roll"), move.name
    assert "\n" in reply.text and not any(mark in reply.text for mark in ("{{", "](", "__"))


def held(asset):
    """With every ability, and the first choice wherever one has to be made."""
    choices = {key: next(iter(each.choices)) for key, each in asset.options.items() if each.choices}
    return HeldAsset(asset.id, asset.name, list(range(len(asset.abilities))), choices)


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (["starforged-0.0.10"], 68),
        (["starforged-0.1.0"], 68),
        (["starforged-0.2.0"], 68),
        (["classic-0.2.0", "delve-0.2.0"], 71),
        (["starforged-0.2.0", "sundered_isles-0.2.0"], 81),
    ],
)
def test_every_move_can_be_made(tmp_path, files, count):
    with campaign(tmp_path, *map(published, files)) as game:
        game.play("/track Anything rank:dangerous")
        with game.store.writing() as db:
            play = Play(db, Dice(random.Random(1)), game.path)
            roller = move_reading.roller_for(play)
            assets = roller.books.assets.values()
            with_moves = [a for a in assets if any(ability.moves for ability in a.abilities)]
            one_of_a_kind = {(a.category, *a.controls): a for a in assets if a not in with_moves}
            cards = map(held, [*with_moves, *one_of_a_kind.values()])
            roller.sheet.state[IronswornSheet].assets += cards
            moves = move_reading.known_moves(roller)
            for move in moves:
                make(play, move)
    assert len(moves) == count


def test_a_few_letters_never_pick_between_moves(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:

        def meant(typed):
            return game.preview(f"/make {typed}").lead

        assert meant("fd edge") == meant("fa da s") == meant("face danger") == "Face Danger"
        assert meant("fd") == "Which move: Face Danger, Face Defeat, Face Death or Face Desolation?"
        with pytest.raises(Refusal, match="Face Danger, Face Death or Face Desolation"):
            game.play("/make fd heart")
        assert (meant("heal"), meant("str iron")) == ("Heal", "Strike")
        assert meant("fa da scene e") == "Face Danger (Scene Challenge)"
        game.play('/track Heist rank:dangerous kind:"scene challenge"')
        assert meant("fd edge") == "Face Danger (Scene Challenge)"
        assert meant("fd plain edge") == "Face Danger"


def test_classics_epilogue_rolls_the_bonds_and_delves_alternative_is_asked_for(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0"), published("delve-0.2.0")) as game:
        game.play("/mark bonds ticks:12")
        assert "bonds · 3 vs 2, 9 → Weak hit" in game.play("/make epilogue [2,9]").text
        assert game.preview("/make reveal").lead == "Reveal a Danger"
        assert game.preview("/make reveal alt").lead == "Reveal a Danger (alternate version)"


def test_sojourn_offers_its_recover_moves_and_advance_the_cards(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:

        def lines(ending):
            return [offer.line for offer in game.offers() if offer.label.endswith(ending)]

        game.play("/make sojourn [1,9,10]")
        assert lines("+3 spirit") == []
        game.play("spirit -5")
        game.play("/make sojourn [3,1,10]")
        assert all(map(lines, ["+3 health", "+2 supply"]))
        assert "spirit 3" in game.play(*lines("+3 spirit")).text
        assert lines("+3 health") == []
        game.play("/make advance")
        assert lines("an asset") == ["/asset"]
