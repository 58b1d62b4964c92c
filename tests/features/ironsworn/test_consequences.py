"""What a move's words give, as offers."""

import asyncio

import pytest

from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules import effects, english
from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.rules.errors import Refusal
from soloterm.store.models.fights import Party
from tests.support.ironsworn import SALTMARSH, campaign, published
from tests.support.samples import needs_samples
from tests.support.screen import on_screen

STRONG, WEAK, MISS = "[6,1,2]", "[3,1,10]", "[1,9,10]"
LOSE = "[Lose Momentum](datasworn:move:x/suffer/lose_momentum)"


def labels(game):
    return [offer.label for offer in game.offers() if offer.line.startswith("/accept")]


def kira(game):
    return game.view(lambda db: Party.of(db).heroes[0])


def read(text, is_a_match=False):
    written = effects.consequences(english.outcome(text, ("wounded",)), "text")
    given = effects.that_apply(written, ["match"] if is_a_match else [])
    return [
        " or ".join(
            ", ".join(f"{e.key or e.kind} {e.amount}" for e in option) for option in each.options
        )
        for each in given
    ]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("It holds, and you take +2 momentum.", ["momentum 2"]),
        (f"The rope frays: pick. Suffer -1 supply or {LOSE} (-2).", ["supply -1 or momentum -2"]),
        ("Do not mark progress.", []),
        ("If the gulls agree, rest. Take +1 spirit.", []),
        ("Whenever the bell rings, take +1 momentum.", []),
        ("Take +2 supply, but suffer -1 momentum for each.", []),
        ("The eel may take +1 health.", []),
        ("Spend your pearls.\n\n  * Take +1 health", []),
        ("Mark two ticks on your bonds legacy track.", ["bonds 2"]),
        ("If you are wounded, clear it and take +1 health. Otherwise, +2 health.", ["health 2"]),
    ],
)
def test_only_plain_words_give_a_change(text, given):
    assert read(text) == given


def test_a_match_clause_counts_only_on_a_match_and_takes_the_place_of_the_usual():
    text = (
        "On a __strong hit__, mark progress. On a __strong hit with a match__, mark progress twice."
    )
    assert (read(text), read(text, is_a_match=True)) == (["progress 1"], ["progress 2"])


def test_an_offer_waits_through_prose_and_goes_once_taken(iron):
    iron.play(f"/make face danger edge {STRONG}")
    for _ in range(12):
        iron.play("The reeds close behind her.")
    assert (labels(iron), kira(iron).stats["momentum"]) == (["+1 momentum"], 2)
    iron.play("/accept")
    assert (labels(iron), kira(iron).stats["momentum"]) == ([], 3)
    assert "Face Danger" in iron.play("/changes").text
    with pytest.raises(Refusal, match="nothing more"):
        iron.play("/accept")


@pytest.mark.parametrize("line", ["/scene Dawn", f"/make wade across ferry {STRONG}"])
def test_the_next_move_or_scene_ends_the_offers(iron, line):
    iron.play(f"/make face danger edge {STRONG}")
    iron.play(line)
    assert labels(iron) == []


def test_alternatives_go_together(iron):
    iron.play(f"/make face danger edge {WEAK}")
    assert labels(iron) == ["-1 health", "-1 spirit"]
    iron.play("/accept 2")
    assert (labels(iron), kira(iron).stats["spirit"]) == ([], 4)


def test_several_changes_are_one_key_and_one_undo_step(iron):
    iron.play("/track Eel rank:formidable kind:combat")
    iron.play(f"/make strike iron {STRONG}")
    assert labels(iron) == ["mark Eel ×2, in control"]

    def standing():
        ticks = iron.view(lambda db: tracks.open_tracks(db)[0].ticks)
        return ticks, kira(iron).state[IronswornSheet].position

    iron.play("/accept 1")
    assert standing() == (8, "in control")
    iron.play("/undo")
    assert (standing(), len(labels(iron))) == ((0, ""), 1)


def test_the_offers_follow_a_burn(iron):
    iron.play("momentum +8")
    iron.play("/make gather information wits [1,8,9]")
    assert labels(iron) == ["Pay the Price"]
    iron.play("/burn")
    assert labels(iron) == ["+2 momentum"]


def test_a_burn_takes_back_what_the_old_result_gave(iron):
    iron.play("momentum +7")
    iron.play("/make gather information wits [1,1,8]")
    iron.play("/accept")
    assert kira(iron).number("momentum") == 10
    assert "burned 9 momentum" in iron.play("/burn").text
    assert labels(iron) == ["+2 momentum"]


def test_paying_the_price_rolls_its_table_once(iron):
    iron.play(f"/make face danger edge {MISS}")
    assert iron.play("/accept").faces
    assert labels(iron) == []


def test_a_weak_hit_closes_a_vow_for_the_lower_reward(iron):
    iron.play("/vow Find the bell rank:formidable")
    iron.play("/mark Find the bell 5")
    iron.play("/make fulfill your vow [1,10]")
    assert "2 ticks" in labels(iron)[0]
    iron.play("/accept")
    assert not iron.view(tracks.open_tracks)


def test_a_cards_momentum_is_an_offer_of_its_own_if_its_add_was_taken(iron):
    iron.play("/asset Mudlark")
    iron.play(f"/make face danger edge {STRONG}")
    assert labels(iron) == ["+1 momentum"]
    iron.play(f"/make face danger edge +1 {STRONG}")
    assert labels(iron) == ["+1 momentum", "Mudlark: +1 momentum"]


def test_harm_leads_to_its_move_unless_it_came_from_it(iron):
    assert [offer.line for offer in iron.play("health -1").offers] == ["/make endure harm"]
    iron.play(f"/make endure harm {MISS}")
    assert iron.play("/accept").offers == []


def test_a_price_that_names_a_loss_offers_it(tmp_path):
    book = SALTMARSH.read_text("utf-8").replace("A boot is lost", "You are harmed")
    (tmp_path / "book.json").write_text(book, "utf-8")
    with campaign(tmp_path, tmp_path / "book.json") as game:
        game.play(f"/make face danger edge {MISS}")
        game.play("/accept [10]")
        assert labels(game) == [f"-{loss} health, Endure Harm" for loss in (1, 2, 3)]
        assert [offer.label for offer in game.play("/accept 2").offers] == ["Endure Harm"]
        assert (labels(game), kira(game).stats["health"]) == ([], 3)


def test_each_oath_offers_to_write_its_own_vow(iron):
    def is_offered():
        iron.play(f"/make swear {STRONG}")
        return "/vow " in [offer.line for offer in iron.offers()]

    iron.play("/vow Find the bell rank:epic")
    assert not is_offered()
    iron.play("/scene Dawn")
    assert is_offered()


@needs_samples
def test_starforged_gives_up_tracks_and_pays_before_the_next_move(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        for line in ("/vow Ana rank:epic", "/make forsake", "/accept", "/foe Eel rank:t"):
            game.play(line)
        assert [track.name for track in game.view(tracks.open_tracks)] == ["Eel"]
        for line in ("/position bad-spot", "/mark Eel 3", f"/make clash iron {WEAK}"):
            game.play(line)
        offers = game.play("/accept").offers
        assert [offer.label for offer in offers] == ["Pay the Price", "Take Decisive Action: Eel"]
        game.play("/make face defeat")
        assert labels(game) == ["Pay the Price", "give up Eel"]


def test_a_move_with_no_track_offers_to_start_one_and_then_to_mark_it(iron):
    iron.play(f"/make undertake an expedition wits {STRONG}")
    iron.play(iron.offers()[0].line + "The Flats rank:dangerous")
    assert labels(iron) == ["mark The Flats"]


def test_a_move_and_its_consequences_cost_at_most_twelve_keys_beyond_its_name(iron):
    iron.play("/track Eel rank:formidable kind:combat")
    iron.play("/hero Kira iron:10")  # only two tens make a miss, and any hit marks twice
    keys = [*"/make ", *" i", "enter", "ctrl+t"]

    async def strike():
        async with on_screen(iron) as player:
            await player.press(*keys[:6], *"strike", *keys[6:-1])
            await player.press(keys[-1])

    asyncio.run(strike())
    assert iron.view(lambda db: tracks.open_tracks(db)[0].ticks) == 8
    assert len(keys) <= 12


@needs_samples
@pytest.mark.parametrize("names", [("starforged", "sundered_isles"), ("classic", "delve")])
def test_most_published_outcomes_give_something(tmp_path, names):
    with campaign(tmp_path, *(published(f"{name}-0.2.0") for name in names)) as game:
        moves = game.view(in_use).moves.values()
    given = [
        effects.of_outcome(move.id, key.replace("_", "-"))
        for move in moves
        for key in move.outcomes
    ]
    assert sum(map(bool, given)) > 0.8 * len(given)


def test_an_add_goes_on_the_next_action_roll_only(tmp_path):
    book = SALTMARSH.read_text("utf-8").replace("you reach the bank.", "add +1 on your next move.")
    (tmp_path / "book.json").write_text(book, "utf-8")
    with campaign(tmp_path, tmp_path / "book.json") as game:
        game.play(f"/make wade across ferry {STRONG}")
        game.play("/accept")
        assert [game.play(f"/make face danger edge {WEAK}").total for _ in range(2)] == [7, 6]


@needs_samples
def test_the_row_rolled_for_a_weak_delve_is_read_too(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0"), published("delve-0.2.0")) as game:
        game.play("/track Barrow rank:dangerous kind:delve")
        game.play(f"/make delve the depths edge {WEAK}")
        game.play("/accept [18]")
        assert [offer.label for offer in game.offers()[:2]] == ["mark Barrow", "Reveal a Danger"]


def test_a_linked_move_is_for_the_same_hero(iron):
    iron.play("/hero Oren edge:3 iron:1")
    iron.play(f"/make wade across ferry who:Oren {MISS}")
    assert "Oren" in iron.play(f"{iron.offers()[0].line} {STRONG}").text
