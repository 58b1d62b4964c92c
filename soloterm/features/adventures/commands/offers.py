"""The offers that follow from the text that has been shown, and taking its treasure."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from soloterm.content.generators import rolls_heroes
from soloterm.engine import parser
from soloterm.engine.arguments import Args
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import AFTER_A_LINE, Call, action_in, instead_of, offering
from soloterm.engine.relevance import RELEVANCE
from soloterm.engine.relevance import Lead as First
from soloterm.engine.reply import Listing, Offer, Reply
from soloterm.features.adventures.commands.showing import Reading, is_playing
from soloterm.features.adventures.rules.leads import Lead, Way, in_gold
from soloterm.features.adventures.views import Adventure, current
from soloterm.features.dungeons.commands.finds import Worth, keep_worth
from soloterm.rules.appearing import numbered
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import fold, shorten
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup, purse
from soloterm.story.party.commands.fight_replies import noted
from soloterm.story.party.commands.party_state import party_state

_TREASURE = "coins", "item"
_DONE_BY = {
    "check": ("check", "roll"),
    "save": ("check", "roll"),
    "foe": ("foe",),
    "dice": ("roll",),
    "damage": ("damage", "roll"),
    "condition": ("condition",),
    "pull": ("pull",),
}
_DECIDE_FIRST = "Write what the heroes do, and then read what the referee knows."
_WRITE_FIRST = "Write your answer to the prompt, and then go on."


def _can_be_played(play: Play, line: str) -> bool:
    try:
        call = parser.read(play, line, in_macro=True)
        parser.preview(play, call)
    except Refusal:
        return False
    return not parser.is_unfinished(play, call)


def _has_d20_checks(play: Play) -> bool:
    return action_in(play, "check").feature == "d20"


def _check_offer(play: Play, lead: Lead) -> Offer:
    """The game's own check if it has one that fits, or else a plain d20 against the DC."""
    name = f"{lead.what.upper() if len(lead.what) == 3 else lead.what} {lead.kind}"
    label = f"DC {lead.amount} {name}" if lead.amount else name
    standing, who = party_state(play).standing, ""
    if lead.kind == "save" and standing:
        everyone = lead.who and len(standing) > 1
        who = f" who:{'all' if everyone else quoted(standing[0].name)}"
        label += " for everyone" if everyone else f" for {standing[0].name}"
    against = f" vs {lead.amount}" if lead.amount else ""
    plain = f"/roll d20{against} {name}{who}"
    if _has_d20_checks(play):
        own = f"/check {lead.what}{' save' * (lead.kind == 'save')}{against}{who}"
        has_scores = bool(standing) and all("wis" in sheet.stats for sheet in standing)
        return Offer(own if has_scores else plain, label)
    own = f"/check {lead.what}{who}"
    return Offer(own if not lead.amount and _can_be_played(play, own) else plain, label)


def _damage_offer(play: Play, lead: Lead) -> Offer:
    heroes = party_state(play).standing
    name = lead.who or (heroes[0].name if len(heroes) == 1 else "")
    words = " ".join(filter(None, [lead.what, lead.detail, "damage"]))
    kind = f" kind:{lead.detail}" if lead.detail and _has_d20_checks(play) else ""
    if name and _can_be_played(play, line := f"/damage {quoted(name)} {lead.what}{kind}"):
        return Offer(line, f"{name} takes {words}")
    return Offer(f"/roll {words}", f"roll {words}")


def _condition_offer(play: Play, lead: Lead) -> Offer | None:
    """It is offered only once a hero has failed the save against it."""
    heroes = party_state(play).standing
    name = lead.who or (heroes[0].name if len(heroes) == 1 else "")
    line = f"/condition {quoted(name)} {lead.what}"
    is_due = name and not lead.follows_a_save and _can_be_played(play, line)
    return Offer(line, f"{name} is {lead.what}") if is_due else None


def _foe_offer(play: Play, lead: Lead) -> Offer:
    line = f"/foe {quoted(lead.what)} count:{lead.amount}"
    many = numbered(lead.what, int(lead.amount)) if lead.amount.isdecimal() else lead.what
    if action_in(play, "foe").feature != "fights":  # a game whose foes have no count or figures
        return Offer(f"/foe {quoted(lead.what)}", f"fight the {many}")
    if lead.detail and _can_be_played(play, f"{line} {lead.detail}"):
        line += f" {lead.detail}"
    elif not _can_be_played(play, line):
        return Offer(f"{line} ", f"fight the {many}: add like:MONSTER, or its figures")
    return Offer(line, f"fight the {many}")


def _in_words(treasure: list[Lead]) -> str:
    return ", ".join(
        f"{int(each.amount):,} {each.what}" if each.kind == "coins" else each.what
        for each in treasure
    )


def _treasure(adventure: Adventure) -> list[Lead]:
    return [lead for lead in adventure.here.leads if lead.kind in _TREASURE]


def _offer_for(play: Play, adventure: Adventure, lead: Lead) -> Offer | None:
    match lead.kind:
        case "check" | "save":
            return _check_offer(play, lead)
        case "damage":
            return _damage_offer(play, lead)
        case "condition":
            return _condition_offer(play, lead)
        case "foe":
            return _foe_offer(play, lead)
        case "dice":
            return Offer(f"/roll {lead.what}", f"roll {lead.what}")
        case "pull":
            return Offer("/pull", "pull from the tower") if _can_be_played(play, "/pull") else None
        case _:
            return Offer("/loot", f"take {shorten(_in_words(_treasure(adventure)), 50)}")


def _lead_offers(play: Play, adventure: Adventure, pressing: bool) -> Iterator[Offer]:
    here = adventure.here
    leads = [
        lead
        for lead in here.leads
        if (lead.is_pressing and not (here.has_fled and lead.kind in _TREASURE)) == pressing
    ]
    return islice(filter(None, (_offer_for(play, adventure, lead) for lead in leads)), 6)


def way_offer(way: Way) -> Offer:
    return Offer(f"/go {way.key}", way.label)


def moves(adventure: Adventure) -> list[Offer]:
    """The ways on, with the exits that the text names before the book's own order."""
    ways, hint = adventure.ways_on(), _WRITE_FIRST * (adventure.kind in ("prompts", "cards"))
    hint = hint if adventure.here.role == "play" else ""
    exits = [way for way in (*ways, *adventure.ways_left()[:3]) if way.is_an_exit and way.address]
    is_named = any(way.address == adventure.following for way in exits)
    is_sent_on = is_named or (adventure.kind == "cards" and bool(exits))
    onward = [Offer("/go", adventure.onward, hint)] if adventure.onward and not is_sent_on else []
    mentioned = [way for way in ways if not way.is_an_exit]
    return [*map(way_offer, exits), *onward, *map(way_offer, mentioned)]


@offering(Rank.UNDER_WAY)
def _from_the_text(play: Play) -> Iterator[Offer]:
    adventure = current(play.db)
    if adventure is None or not is_playing(play):
        return
    party, is_a_module = party_state(play), adventure.kind == "module"
    if is_a_module and party.is_wiped_out:
        return
    needs_heroes = is_a_module and settings.fight_system(play.db).judges_hits
    if needs_heroes and not Party.of(play.db).heroes and rolls_heroes(settings.preset(play.db)):
        yield Offer("/generate party", "roll a party")
    yield from _lead_offers(play, adventure, pressing=True)
    if unread := adventure.here.unread:
        yield Offer("/reveal", f"read on ({unread} hidden)", _DECIDE_FIRST)
    ways = moves(adventure)
    if is_a_module and ways and party.is_hurt and _can_rest(play):
        yield Offer("/rest", "rest before going on")
    yield from ways
    if adventure.is_over:
        yield Offer("/leave", "close the book")
    yield from _lead_offers(play, adventure, pressing=False)


def _can_rest(play: Play) -> bool:
    """Rest is offered once between two parts, since it may not heal enough."""
    turns = journal.latest(play.db, journal.Part.TURN, play.scene_number(), 1)
    has_just_read = any(each.kind in ("passage", "referee", "fight") for each in turns)
    is_judged = settings.fight_system(play.db).judges_hits
    return has_just_read and is_judged and _can_be_played(play, "/rest")


def _is_done_by(lead: Lead, call: Call) -> bool:
    typed = fold(" ".join(map(str, call.values.values())))
    if call.name not in _DONE_BY.get(lead.kind, ()):
        return False
    if lead.kind in ("check", "save"):
        return lead.what[:4] in typed or bool(lead.amount and f"vs {lead.amount}" in typed)
    if lead.kind == "damage" and call.name == "damage" and lead.who:
        return fold(lead.who) in typed
    if lead.kind == "condition":
        return lead.what in typed and fold(lead.who) in typed
    return lead.kind == "pull" or fold(lead.what).removeprefix("1") in typed


def _after_a_save(play: Play, harm: Lead, call: Call, reply: Reply) -> list[Lead]:
    """The harm to each hero who rolled: all of it on a failure, and else half or none."""
    verdicts = [each for each in reply.outcomes if each in ("success", "failure")]
    try:
        rollers = lookup.heroes_meant(Party.of(play.db), str(call.values.get("who", "")))
    except Refusal:
        rollers = []
    is_known = call.values.get("who") and len(rollers) == len(verdicts)
    names = [sheet.name for sheet in rollers] if is_known else [""] * len(verdicts)
    taken = replace(harm, is_pressing=True, follows_a_save=False)
    return [
        replace(taken, who=name, what=harm.what if has_failed else f"({harm.what})/2")
        for name, verdict in zip(names, verdicts, strict=True)
        if (has_failed := verdict == "failure") or harm.is_halved
    ]


@AFTER_A_LINE.add
def _cross_off(play: Play, call: Call, reply: Reply) -> None:
    """Stop offering what the line has done, whether it was taken as an offer or typed."""
    if isinstance(reply.show, Listing):  # the line has only asked for the rest of it
        return
    adventure = current(play.db)
    done = (
        at
        for at, lead in enumerate(adventure.here.leads if adventure else ())
        if _is_done_by(lead, call)
    )
    if (at := next(done, None)) is None:
        return
    reading = Reading(play)
    leads = reading.adventure.here.leads
    lead = leads.pop(at)
    if lead.kind == "save":
        harms = list(takewhile(lambda each: each.follows_a_save, leads[at:]))
        taken = [each for harm in harms for each in _after_a_save(play, harm, call, reply)]
        leads[at : at + len(harms)] = taken
    reading.save()
    if lead.kind == "foe":  # the rest of them join before the fight starts
        others = (each for each in leads if each.kind == "foe" and each.is_pressing)
        play.offers += [_foe_offer(play, each) for each in others]


@AFTER_A_LINE.add
def _note_a_retreat(play: Play, call: Call, _: Reply) -> None:
    all_flee = call.name == "flee" and "all" in call.values.values()
    if (all_flee or call.name == "defeat") and is_playing(play):
        reading = Reading(play)
        reading.adventure.here.has_fled = True
        reading.save()


class LootArgs(Args):
    who: lookup.Who = ""


def _preview_loot(play: Play, _: LootArgs) -> str:
    adventure = current(play.db)
    if not (adventure and _treasure(adventure)):
        raise Refusal("The text that you have seen here names no treasure that is left to take.")
    return f"Take {_in_words(_treasure(adventure))}"


@instead_of("loot", when=is_playing, preview=_preview_loot)
def loot(play: Play, args: LootArgs) -> Reply:
    """Take the treasure that this part's text has named: coins to the purse, and items to a pack.

    Ten silver pieces make one of gold. An item goes to whoever carries the least, unless who: says.
    """
    _preview_loot(play, args)
    reading, party = Reading(play), lookup.party_of(play)
    here, treasure = reading.adventure.here, _treasure(reading.adventure)
    here.leads = [lead for lead in here.leads if lead not in treasure]
    reading.save()
    carriers = lookup.heroes_meant(party, args.who) if args.who else party.living
    said = [f"Took {_in_words(treasure)}."]
    for item in (each for each in treasure if each.kind == "item" and carriers):
        carrier = min(carriers, key=lambda sheet: len(sheet.gear))
        carrier.gear[item.what] = carrier.gear.get(item.what, 0) + 1
        if item.amount:
            keep_worth(play, item.what, Worth(int(item.amount)))
    if gold := in_gold([each for each in treasure if each.kind == "coins"]):
        said.append(f"The purse holds {purse.add_loot(play, gold):,} {purse.coin(play)}.")
    noted(party, said[0])
    return play.record(journal.Part.TURN, " ".join(said), kind="loot")


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[First]:
    if is_playing(play):
        yield First(["/go", "/reveal", "/back", "/map", "/leave"], Rank.UNDER_WAY)
