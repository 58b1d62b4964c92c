"""/share, which turns gold and beaten foes into XP, the offers to gain a level, and funerals."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Name, Option
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, offering, rereading, topic
from soloterm.engine.reply import Offer, Reply, combined
from soloterm.rules.characters import levels
from soloterm.rules.characters.sheet import HIRELING, Sheet
from soloterm.rules.characters.stats import NUMBERS, write_stats
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.rules.settings import SETTINGS
from soloterm.rules.text import counted
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.journal import Part
from soloterm.story.fights.commands.foes import surroundings
from soloterm.story.party.commands import lookup, purse
from soloterm.story.party.commands.fight_replies import as_offers
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party import OneHero

ON_AN_ADVENTURE: Hook[Callable[[Play], bool]] = Hook("commands")
"""Says whether a written adventure is leading the story, so that no town should be suggested."""


def has_a_town(play: Play) -> bool:
    """Whether the campaign uses towns, whose own offers then lead through a homecoming."""
    return "towns" in SETTINGS and play.setting("towns") == "on"


def _town_rule(play: Play, key: str) -> Any:
    """A value of the game's `[town]`, which holds only in a campaign that uses towns."""
    return settings.preset(play.db).data.get("town", {}).get(key) if has_a_town(play) else None


def _xp_for(play: Play, gold: int) -> int:
    return gold * int(_town_rule(play, "xp_per_coin") or 1)


def _has_levels(play: Play) -> bool:
    system = settings.fight_system(play.db)
    is_the_games = play.setting("fights") == settings.preset(play.db).settings.get("fights")
    return system.has_levels or bool(is_the_games and _town_rule(play, "xp_per_coin"))


def settle_without_xp(play: Play) -> None:
    """In a game that gives no XP for gold, a haul is done with once it has come home."""
    won = purse.haul(play)
    if won.gold and not _has_levels(play):
        purse.HAUL.set(play.db, replace(won, gold=0))


def _earners(heroes: list[Sheet]) -> list[Sheet]:
    return [sheet for sheet in heroes if HIRELING not in sheet.stats] or heroes


def _still_inside(play: Play) -> str | None:
    inside = surroundings(play).name
    return f"Gold counts once it is out of {inside}. /leave first." if inside else None


def _in_words(play: Play, gold: int, foes: int) -> str:
    coins, beaten = f"{gold:,} {purse.coin(play)}", f"{counted(foes, 'foe')} beaten"
    parts = [coins if gold else "", beaten if foes else ""]
    return " and ".join(filter(None, parts))


def _progress(sheet: Sheet) -> str:
    has, level = f"{sheet.name} has {sheet.number('xp'):,} XP", levels.next_level(sheet)
    if levels.can_gain_a_level(sheet):
        return f"{has}, and can gain level {level}."
    return f"{has}, of {levels.xp_needed(sheet):,} for level {level}."


def _level_offer(play: Play, sheet: Sheet) -> Offer:
    level = levels.next_level(sheet)
    hp = "" if sheet.max_hp is None else f" hp:+1d{levels.advancement(sheet).hit_die}"
    own = _town_rule(play, "level_gain") or {}
    gains = "".join(f" {key}:{value}" for key, value in own.items()) or hp
    if not own and (spell := levels.first_spell(sheet)):
        gains += f" spells:{quoted(spell)}"
    line = f"/hero {quoted(sheet.name)} level:{level}{gains}"
    return Offer(line, f"take {sheet.name} to level {level}")


def _each_level(play: Play, heroes: list[Sheet]) -> list[Offer]:
    """The line that takes each hero up a level, for those who have the XP."""
    ready = filter(levels.can_gain_a_level, heroes if _has_levels(play) else [])
    return [_level_offer(play, sheet) for sheet in ready]


def level_offers(play: Play, heroes: list[Sheet]) -> list[Offer]:
    """Each hero's new level. A homecoming has much to do, so there one offer takes them all."""
    each = _each_level(play, heroes)
    if len(each) > 1 and has_a_town(play):
        return [Offer("/level", f"take {len(each)} heroes up a level"), *each]
    return each


class LevelArgs(Args):
    name: Annotated[str, Name(choices=lookup.hero_names)] = ""


def _level_lines(play: Play, args: LevelArgs) -> list[Offer]:
    party = party_of(play)
    sheets = lookup.heroes_meant(party, args.name) if args.name else _earners(party.living)
    if offers := _each_level(play, [sheet for sheet in sheets if sheet.status != "dead"]):
        return offers
    if not (living := [sheet for sheet in sheets if sheet.status != "dead"]):
        raise Refusal("Only a living hero can gain a level.")
    anyway = _level_offer(play, living[0]).line
    raise Refusal(f"{_progress(living[0])} To gain it anyway: {anyway}")


@instead_of(
    "level",
    when=_has_levels,
    preview=lambda play, args: "; ".join(each.label for each in _level_lines(play, args)),
)
def level(play: Play, args: LevelArgs) -> Reply:
    """Take a hero who has the XP up one level. With no name, it is each one who has."""
    lines = [each.line for each in _level_lines(play, args)]
    return combined([parser.perform(play, parser.read(play, line)) for line in lines], "")


@topic("levels")
def _levels(play: Play) -> str:
    """How heroes earn XP and gain levels."""
    if not _has_levels(play):
        return (
            "Treasure earns no XP in this campaign. It does in Solus, and in One Page and the yoma "
            "game once the party has a /town. For d20 heroes, see /help level. In any game, "
            "/hero NAME level:2 writes a level on a sheet."
        )
    progress = "\n".join(map(_progress, _earners(party_of(play).living)))
    return f"""\
/share divides XP among the living heroes: {_xp_for(play, 1)} for each {purse.coin(play)} brought \
out of a dungeon or earned by selling loot. /level then takes up each hero who has enough, and \
raises their health. /help treasure says more.

{progress}""".strip()


def share_offers(play: Play) -> list[Offer]:
    won = purse.haul(play)
    if (won.gold or won.foes) and _has_levels(play) and party_of(play).living:
        return [Offer("/share", f"share {_in_words(play, won.gold, won.foes)} as XP")]
    return []


def homecoming_offers(play: Play) -> list[Offer]:
    """The offers to a party that has left a dungeon: to share XP, and to hold any funerals."""
    return [] if has_a_town(play) else [*share_offers(play), *_funerals_due(play)]


def _funerals_due(play: Play) -> list[Offer]:
    system = settings.fight_system(play.db)
    return as_offers(system.offers_for_dead(party_of(play).heroes)) if party_of(play).living else []


class ShareArgs(Args):
    gold: int | None = Field(default=None, ge=0, le=NUMBERS["xp"].high)


@action("share", search="experience xp", example="/share", unavailable=_still_inside)
def share(play: Play, args: ShareArgs) -> Reply:
    """Share the gold brought out and the foes beaten among the living heroes, as XP.

    The gold stays in the purse. Give gold: if more or less came out than /loot counted.
    """
    party, won = party_of(play), purse.haul(play)
    heroes = _earners(party.living)
    gold = won.gold if args.gold is None else args.gold
    if not heroes:
        raise Refusal("There is no living hero to take a share. Add one with /hero NAME.")
    if not (gold or won.gold or won.foes):
        raise Refusal("Nothing has been won since the last share. For other gold: /share gold:200")
    xp = _xp_for(play, gold) + won.foe_xp + won.left_over
    each, left_over = divmod(xp, len(heroes))
    play.reason = "a share"
    for sheet in heroes:
        write_stats(sheet, {"xp": f"+{each}"}, {})
    party.save()
    purse.HAUL.set(play.db, purse.Haul(left_over=left_over, shares=won.shares + 1))
    rate = _xp_for(play, 1)
    at = f", at {rate} XP a {purse.coin(play)}" if gold and rate != 1 else ""
    lines = [*map(_progress, heroes)] if _has_levels(play) else []
    if won.left_over:
        lines.insert(0, f"The total includes {won.left_over} XP left over from the last share.")
    if gold and won.foes:
        lines.insert(0, f"That is {xp:,} XP in all, of which the foes bring {won.foe_xp:,}.")
    reply = play.record(
        Part.TURN,
        f"Shared {_in_words(play, gold, won.foes) or 'nothing'}{at}: {each:,} XP each.",
        detail="\n".join(lines),
        total=each,
    )
    funerals = [] if has_a_town(play) else _funerals_due(play)
    reply.offers, reply.pane = [*funerals, *level_offers(play, heroes)], "combat"
    return reply


def heir_among(living: list[Sheet]) -> Sheet:
    """Whoever has least XP, and so has most to gain from a funeral."""
    return min(_earners(living), key=lambda sheet: sheet.number("xp"))


def in_the_purse(play: Play) -> int:
    held = named_rows.named(play.db, Counter, purse.coin(play))
    return max(0, held.value) if held else 0


class FuneralArgs(OneHero):
    gold: int = Field(default=0, ge=0)
    heir: Annotated[str, Option("NAME", lookup.hero_names)] = ""


@rereading("funeral")
def _with_its_cost(play: Play, words: str) -> str | None:
    """`/funeral Edda 100` and `/funeral Edda for 100 gold` give the cost with no key."""
    coin = re.escape(purse.coin(play))
    found = re.fullmatch(rf"([^:]+?) (?:for |with )?([0-9]+)(?: ?gp| {coin})?", words)
    if not found or lookup.heroes_spelt_out(party_of(play), words):
        return None
    return f"/funeral {found[1]} gold:{found[2]}"


def _mourners(play: Play, args: FuneralArgs) -> tuple[Sheet, Sheet]:
    """The dead hero and the heir."""
    party = party_of(play)
    dead = lookup.hero(party, args.name)
    if dead.status != "dead":
        raise Refusal(f"{dead.name} is not dead. If the story says so, give /hero status:dead.")
    if dead.buried:
        raise Refusal(f"{dead.name} has had a funeral, and each hero gets one.")
    if not (args.heir or party.living):
        raise Refusal("No living hero is left to hold the funeral. Add one with /hero NAME.")
    heir = lookup.hero(party, args.heir) if args.heir else heir_among(party.living)
    if heir.status == "dead":
        raise Refusal(f"{heir.name} is dead, and cannot inherit. Name a living hero as heir.")
    return dead, heir


def _preview_funeral(play: Play, args: FuneralArgs) -> str:
    dead, heir = _mourners(play, args)
    if not args.gold:
        return f"Bury {dead.name} plainly · gold:N would pass to {heir.name} as XP"
    xp = _xp_for(play, args.gold)
    return f"Bury {dead.name} with {_in_words(play, args.gold, 0)} · {heir.name} gains {xp:,} XP"


@action(
    "funeral",
    also="bury",
    search="dead grave heir",
    example="/funeral Brand gold:200 heir:Wren",
    preview=_preview_funeral,
)
def funeral(play: Play, args: FuneralArgs) -> Reply:
    """Bury a dead hero. The gold comes from the purse, and passes to one heir as XP.

    With no `heir`, it is the living hero who has least XP.
    """
    (dead, heir), xp = _mourners(play, args), _xp_for(play, args.gold)
    dead.buried, said = True, f"{dead.name} is laid to rest."
    if args.gold:
        heir.stats["xp"] = heir.number("xp") + xp
        said = (
            f"{dead.name} is laid to rest with {_in_words(play, args.gold, 0)}. "
            f"{heir.name} gains {xp:,} XP, and has {heir.number('xp'):,}."
        )
    party_of(play).save()
    told = play.record(Part.TURN, said, detail=purse.pay(play, args.gold)).text
    return Reply(told, offers=level_offers(play, [heir]), pane="combat")


@offering(Rank.UNDER_WAY)
def _after_a_delve(play: Play) -> Iterator[Offer]:
    """Offer a share, and new levels once the player has shared at least once.

    A player who never uses /share may be following the levels of another game.
    """
    won = purse.HAUL.get(play.db)
    if won is None or has_a_town(play) or _still_inside(play):
        return
    if won.gold:
        yield from share_offers(play)
    if won.shares:
        yield from level_offers(play, party_of(play).living)


@offering(Rank.SUGGESTED)
def _a_town_in_the_first_scene(play: Play) -> Iterator[Offer]:
    if play.scene_number() == 1:
        yield from _a_first_town(play)


@offering(Rank.BEGINNING)
def _a_first_town(play: Play) -> Iterator[Offer]:
    """Offer a town to a party that has a purse, in a game that has a town of its own."""
    if "town" not in settings.preset(play.db).data or settings.chosen(play.db, "towns"):
        return
    if any(is_leading(play) for is_leading in ON_AN_ADVENTURE.of(play.features)):
        return
    has_a_purse = named_rows.named(play.db, Counter, purse.coin(play)) is not None
    if has_a_purse and not (has_a_town(play) or _still_inside(play)) and party_of(play).living:
        yield Offer("/town", "go to town, for supplies and rumours")
