"""The offers that follow from the text that has been shown, and taking its treasure."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from soloterm.content.generators import rolls_heroes
from soloterm.engine import parser
from soloterm.engine.arguments import Args
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import AFTER_A_LINE, Call, action_in, instead_of, offering, rereading
from soloterm.engine.relevance import RELEVANCE
from soloterm.engine.relevance import Lead as First
from soloterm.engine.reply import Listing, Offer, Reply
from soloterm.features.adventures.commands.showing import Reading, is_playing
from soloterm.features.adventures.rules.leads import Lead, in_gold
from soloterm.features.adventures.views import Adventure, Seen, current
from soloterm.features.dungeons.commands.finds import Worth, keep_worth
from soloterm.rules.appearing import numbered
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.rules.text import fold, shorten
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from soloterm.story.fights.commands.sharing import ON_AN_ADVENTURE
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
    "test": ("roll",),
    "change": ("count", "damage", "heal"),
}
_AS_WRITTEN = ", as the book has it"
_DECIDE_FIRST = "Write what the heroes do, and then read what the referee knows."
_OWN_FIGHTS = "The game in play does not use the book's SKILL. /set rules gamebook does."
_HEALTH = "stamina", "endurance"
_WRITE_FIRST = "Write your answer to the prompt, and then go on."


def _can_be_played(play: Play, line: str) -> bool:
    try:
        call = parser.read(play, line, in_macro=True)
        parser.preview(play, call)
    except Refusal:
        return False
    return not parser.is_unfinished(play, call)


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
    if not settings.game_with_checks(play.db):  # a game file's checks have targets of their own
        own = f"/check {lead.what}{' save' * (lead.kind == 'save')}{against}{who}"
        own += f" : {name} against {lead.detail}" * bool(lead.detail)
        has_scores = bool(standing) and all("wis" in sheet.stats for sheet in standing)
        if has_scores and _can_be_played(play, own):
            return Offer(own, label)
    own = f"/check {lead.what}{who}"
    return Offer(own if not lead.amount and _can_be_played(play, own) else plain, label)


def _damage_offer(play: Play, lead: Lead) -> Offer:
    heroes = party_state(play).standing
    name = lead.who or (heroes[0].name if len(heroes) == 1 else "")
    words = " ".join(filter(None, [lead.what, lead.detail, "damage"]))
    system = settings.fight_system(play.db)
    is_a_type = system.kinds_open_reasons and lead.detail in system.harm_options
    kind = f" kind:{lead.detail}" if is_a_type else ""
    if name and _can_be_played(play, line := f"/damage {quoted(name)} {lead.what}{kind}"):
        return Offer(line, f"{name} takes {words}")
    return Offer(f"/roll {words}", f"roll {words}")


def _condition_offer(play: Play, lead: Lead) -> Offer | None:
    """It is offered only once a hero has failed the save against it."""
    heroes = party_state(play).standing
    name = lead.who or (heroes[0].name if len(heroes) == 1 else "")
    line = f"/condition {quoted(name)} {lead.what}"
    if name and lead.amount and _can_be_played(play, f"{line} {lead.amount}"):  # it has a limit
        line += f" {lead.amount}"
    lasting = f" for {lead.detail}" * bool(lead.detail)
    is_due = name and not lead.follows_a_save and _can_be_played(play, line)
    return Offer(line, f"{name} is {lead.what}{lasting}") if is_due else None


def _score(play: Play, name: str) -> int | None:
    """A gamebook has one hero, whose sheet may hold scores such as luck."""
    heroes = party_state(play).standing
    return heroes[0].number(name) if len(heroes) == 1 and name in heroes[0].stats else None


def _change_offer(play: Play, lead: Lead) -> Offer | None:
    """A hero who has HP, and no score called stamina, loses HP."""
    heroes, is_a_loss, points = party_state(play).standing, lead.amount[0] == "-", lead.amount[1:]
    if len(heroes) != 1:
        return None
    who = quoted(heroes[0].name)
    if _score(play, lead.what) is not None:
        line = f"/count {lead.what} {lead.amount} who:{who}"
    elif lead.what in _HEALTH and heroes[0].max_hp:
        line = f"/{'damage' if is_a_loss else 'heal'} {who} {points}"
    else:
        return None
    label = f"{'lose' if is_a_loss else 'gain'} {points} {lead.what}"
    return Offer(line, label) if _can_be_played(play, line) else None


def _foe_offer(play: Play, lead: Lead) -> Offer:
    line = f"/foe {quoted(lead.what)} count:{lead.amount}"
    many = numbered(lead.what, int(lead.amount)) if lead.amount.isdecimal() else lead.what
    if action_in(play, "foe").feature != "fights":  # a game whose foes have no count or figures
        return Offer(f"/foe {quoted(lead.what)}", f"fight the {many}")
    named = f"/foe {quoted(lead.who)} like:{quoted(lead.what)}"
    if lead.who and not lead.detail and _can_be_played(play, named):
        return Offer(named, f"fight {lead.who}, the {lead.what}")
    if lead.detail and _can_be_played(play, f"{line} {lead.detail}"):
        line += f" {lead.detail}"
    elif not _can_be_played(play, line):
        return Offer(f"{line} ", f"fight the {many}: add like:MONSTER, or its figures")
    is_judged = settings.game_with_checks(play.db) or "skill:" not in lead.detail
    return Offer(line, f"fight the {many}", "" if is_judged else _OWN_FIGHTS)


def _leads_here(play: Play, *kinds: str) -> list[Lead]:
    adventure = current(play.db) if is_playing(play) else None
    return [lead for lead in adventure.here.leads if lead.kind in kinds] if adventure else []


@SLOTS.add
def foe_in_the_text(play: Play) -> Iterator[Name]:
    """The foes that are still on offer, by the words of the offer or by a name alone."""
    for lead in _leads_here(play, "foe"):
        names = [lead.what, f"{lead.what}s", f"{lead.what} ×{lead.amount}"]
        names += [lead.who, f"{lead.who}, the {lead.what}"] if lead.who else []
        yield from (Name(name, (lead.who or lead.what) + _AS_WRITTEN) for name in names)


@rereading("foe")
def _with_the_books_figures(play: Play, words: str) -> str | None:
    """`fight the goblins` brings as many as the text has named, with any figures that it gave."""
    if not (words := words.strip('"')).endswith(_AS_WRITTEN):
        return None
    meant = (e for e in _leads_here(play, "foe") if (e.who or e.what) + _AS_WRITTEN == words)
    return next((_foe_offer(play, lead).line for lead in meant), None)


def _in_words(treasure: list[Lead]) -> str:
    return ", ".join(
        f"{int(each.amount):,} {each.what}" if each.kind == "coins" else each.what
        for each in treasure
    )


def _treasure(adventure: Adventure) -> list[Lead]:
    return [lead for lead in adventure.here.leads if lead.kind in _TREASURE]


@SLOTS.add
def treasure_in_the_text(play: Play) -> Iterator[Name]:
    if treasure := _leads_here(play, *_TREASURE):
        yield Name(_in_words(treasure), "all")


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
        case "test":
            return Offer(f"/roll 2d6 test your {lead.what}", f"test your {lead.what}")
        case "change":
            return _change_offer(play, lead)
        case "pull":
            return Offer("/pull", "pull from the tower") if _can_be_played(play, "/pull") else None
        case _:
            return Offer("/loot", f"take {shorten(_in_words(_treasure(adventure)), 50)}")


def _lead_offers(play: Play, adventure: Adventure, pressing: bool) -> Iterator[Offer]:
    here = adventure.here
    dead = {sheet.name for sheet in Party.of(play.db).heroes if sheet.status == "dead"}
    leads = [
        lead
        for lead in here.leads
        if lead.is_pressing == pressing
        and lead.who not in dead
        and not (here.has_fled and lead.kind in _TREASURE)
    ]
    return islice(filter(None, (_offer_for(play, adventure, lead) for lead in leads)), 6)


def moves(adventure: Adventure) -> list[Offer]:
    is_a_prompt = adventure.kind in ("prompts", "cards") and adventure.here.role == "play"
    return [
        Offer(f"/go {way.key}".rstrip(), way.label, _WRITE_FIRST * (is_a_prompt and not way.key))
        for way in adventure.listed_ways()
    ]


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
    has_skill = any("skill:" in lead.detail for lead in adventure.here.leads)
    if has_skill and play.setting("rules") == DEFAULT_PRESET:
        yield Offer("/set rules gamebook", "use the rules for SKILL and STAMINA")
    yield from _lead_offers(play, adventure, pressing=True)
    if unread := adventure.here.unread:
        yield Offer("/reveal", f"read on ({unread} hidden)", _DECIDE_FIRST)
    ways = moves(adventure)
    asides = ways[len(ways) - sum(way.is_an_aside for way in adventure.ways_on()) :]
    ways = [way for way in ways if way not in asides]
    if is_a_module and ways and party.is_hurt and _can_rest(play):
        yield Offer("/rest", "rest before going on")
    yield from ways
    if adventure.is_over:
        yield Offer("/leave", "close the book")
    yield from asides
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
    if lead.kind == "test":
        return "2d6" in typed
    if lead.kind == "change":
        is_named = lead.what in (typed if call.name == "count" else _HEALTH)
        return is_named and lead.amount[1:] in typed
    if lead.kind == "condition":
        return lead.what in typed and (not lead.who or fold(lead.who) in typed)
    spellings = lead.what, lead.what.removeprefix("1")  # 1d6 is also d6
    return lead.kind == "pull" or any(fold(each) in typed for each in spellings)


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


def _after_a_roll(play: Play, here: Seen, lead: Lead, total: int) -> None:
    """Close the ways that the roll has ruled out. A test passes at the score or under it."""
    if lead.kind == "dice" and any(total in way.rolls for way in here.ways):
        here.ways = [way for way in here.ways if total in way.rolls or not way.rolls]
    elif lead.kind == "test" and (score := _score(play, lead.what)) is not None:
        here.ways = [way for way in here.ways if way.passes in (None, total <= score)]
        if lead.what == "luck":  # each test of luck uses up a point
            here.leads.insert(0, Lead("change", "luck", "-1"))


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
    elif reply.total is not None:
        _after_a_roll(play, reading.adventure.here, lead, reply.total)
    reading.save()
    if lead.kind == "foe":  # the rest of them join before the fight starts
        others = (each for each in leads if each.kind == "foe" and each.is_pressing)
        play.offers += [_foe_offer(play, each) for each in others]


@AFTER_A_LINE.add
def _note_a_retreat(play: Play, call: Call, _: Reply) -> None:
    """The treasure is out of reach after a retreat, until the heroes fight here again."""
    has_fled = call.name == "defeat" or (call.name == "flee" and "all" in call.values.values())
    if (has_fled or call.name == "fight") and is_playing(play):
        reading = Reading(play)
        if reading.adventure.here.has_fled != has_fled:
            reading.adventure.here.has_fled = has_fled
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


@ON_AN_ADVENTURE.add
def _has_a_book_open(play: Play) -> bool:
    return is_playing(play)


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[First]:
    if is_playing(play):
        yield First(["/go", "/reveal", "/back", "/map", "/leave"], Rank.UNDER_WAY)
