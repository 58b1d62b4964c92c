"""What heroes carry."""

import re
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Text, unquoted
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.phrases import phrasebook
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action, action_in, rereading, shorthand
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, namesake, quoted
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup, purse
from soloterm.story.party.commands.counters import Reason
from soloterm.story.party.commands.fight_replies import noted
from soloterm.story.party.views import party as views

MAX_GEAR = 200
_LISTED = re.compile(r'(?:"[^"]*"|\([^()]*\)|(?<=[0-9]),(?=[0-9]{3})|[^,])+')
"""One item of a list. A comma in quotes, in brackets or in a number such as 1,000 is its own."""
_HEALS = re.compile(r"\b(?:heal|cur[ei]|salve|bandage|med ?kit|first aid|stim)", re.IGNORECASE)
_DICE = re.compile(r"\b[0-9]*d[0-9]+(?:\+[0-9]+)?\b")


class GearArgs(Args):
    text: Annotated[str, Text("WHO ITEM COUNT", lookup.hero_names, limit=400)] = ""
    reason: Reason = ""
    who: lookup.Who = ""


def _carriers(party: Party, args: GearArgs) -> tuple[list[Sheet], str]:
    """The heroes meant, and the words that are left for the item."""
    item = unquoted(args.text.strip())
    if item and not args.who:
        first, rest = lookup.lead_name(item, map(lookup.name_of, party.heroes))
        if named := lookup.heroes_spelt_out(party, first):
            return named, rest
        called = [each for each in party.heroes if first in each.name.split()]
        if len(called) == 1:
            return called, rest
    return lookup.heroes_meant(party, args.who), item


def _holds(sheet: Sheet, item: str) -> bool:
    return any(_is_some_of(item, held) for held in sheet.gear)


def _is_some_of(item: str, held: str) -> bool:
    return name_key(item) in (name_key(held) + ending for ending in ("", "s", "es"))


def _is_a_coin(play: Play, item: str) -> bool:
    spellings = (typed for each in phrasebook().spellings["coin"].values() for typed in each)
    return name_key(item) in ("pp", "ep", purse.coin(play), *spellings)


def _carry(play: Play, sheet: Sheet, item: str) -> str:
    """Change what the hero carries. If some of it was used up, say how much and what is left."""
    item = re.sub(r"^(?:add|get|gains?) (?=\S)", "", item)
    if dropped := re.fullmatch(r"(?:drop|remove|loses?) (?:(\d+) )?(\D+)", item):
        item = f"{dropped[2]} -{dropped[1] or 1}"
    item = re.sub(r" [x×](\d+)$", r" \1", re.sub(r"^(\d+)[x×] (.+)", r"\2 \1", item))
    item = re.sub(r"^(\d+) (\D+s)$", r"\2 \1", item)  # 12 iron spikes
    lead = re.fullmatch(r"([-+−]?)(\d[\d,]*) ?(\D+)", item)
    if lead and (_is_a_coin(play, lead[3]) or (lead[1] and _holds(sheet, lead[3]))):
        item = f"{lead[3]} {lead[1]}{lead[2].replace(',', '')}"  # but `+1 sword` is a new item
    elif not _holds(sheet, item):
        item = re.sub(r"^([-−]\d+) (\D+)$", r"\2 \1", item)
    found = re.fullmatch(r"(.+?)(?<!\bworth)\s+([-+−]?)(\d{1,9})", item)
    item, sign, number = found.groups() if found else (item, "+", "1")
    item = unquoted(item)
    counts = found is not None and (bool(sign) or not int(number))
    like = [held for held in sheet.gear if counts and namesake(item, [held])]
    same = [held for held in sheet.gear if name_key(held) == name_key(item)]
    same = same or [held for held in sheet.gear if counts and _is_some_of(item, held)]
    item = same[0] if same else choose(item, like, str, "item") if like else item
    held = sheet.gear.get(item, 0)
    count = int(number) if not sign else held + int(number) * (1 if sign == "+" else -1)
    if count < 0 or not (count or held):
        raise Refusal(f"{sheet.name} carries {held or 'no'} {item}.")
    sheet.gear[item] = count
    if not count:
        del sheet.gear[item]
    if len(sheet.gear) > MAX_GEAR:
        raise Refusal(f"A sheet holds at most {MAX_GEAR} items. Drop one with a count of 0.")
    if dropped or not sign or count >= held:
        return ""
    said = f"{sheet.name} uses {held - count:,} {item}, and has {f'{count:,}' if count else 'none'}"
    if not _HEALS.search(item):
        return f"{said} left."
    dice = found[0] if (found := _DICE.search(item)) else ""
    hurt = [each for each in lookup.party_of(play).living if each.lost]
    for each in sorted(hurt, key=lambda each: each is not sheet) or [sheet]:
        label = f"heal {each.name} {dice}".strip()
        play.offers.append(Offer(f"/heal {quoted(each.name)} {dice}", label))
    return f"{said} left. {'Roll' if dice else 'Give'} the HP that it heals with /heal."


def _items(sheet: Sheet, words: str, typed: str) -> list[str]:
    """The items that the words list. A name that is quoted or already carried keeps its commas."""
    is_carried = any(
        held.count(",") == words.count(",") and name_key(held) in name_key(words)
        for held in sheet.gear
    )
    if "," not in words or is_carried or f'"{words}"' in typed:
        return [words] if words else []
    first, *others = [each.strip() for each in _LISTED.findall(words) if each.strip()] or [words]
    return [first, *(each.removeprefix("and ") for each in others)]


def _changed(play: Play, args: GearArgs) -> str:
    """Change the sheets without saving them, and say what each hero now carries."""
    sheets, item = _carriers(lookup.party_of(play), args)
    said: list[str] = []
    for sheet in sheets:
        changes = [_carry(play, sheet, each) for each in _items(sheet, item, args.text)]
        carried = ", ".join(views.figure(sheet).gear) or "nothing"
        said += filter(None, changes)
        if not (changes and all(changes)):
            said.append(f"{sheet.name} carries {carried}.")
    return "\n".join(said)


@action(
    "gear",
    also="inventory inv i items item equipment pack",
    search="carry bag backpack give",
    example="/gear Brand iron spikes 12",
    preview=lambda play, args: args.text and _changed(play, args).replace("\n", " "),
    for_games=unless_it_removes,
)
def gear(play: Play, args: GearArgs) -> Reply:
    """Give a hero an item, or several with commas between, or change how many they carry.

    A count of 12 sets it, +2 and -1 change it, and 0 drops the item. With no name, it is the hero
    whose turn it is, or else the first; “all” is everyone. With no item, it lists what they carry.
    """
    play.reason = args.reason
    return noted(lookup.party_of(play), _changed(play, args))


def _using(party: Party, words: str) -> tuple[Sheet, str, bool]:
    """Who uses or drops an item, its name, and whether they carry it.

    With no hero named, it is whoever has the item. The words after “on” or “at” are left out.
    """
    sheets, typed = _carriers(party, GearArgs(text=words))
    able = sheets if typed != unquoted(words.strip()) else [*sheets, *party.living]
    aimless = re.sub(r"(?i)^(?:an?|the|my) | (?:on|at) .+", "", typed)
    for item in filter(None, (typed, aimless)):
        for sheet in able:
            if _holds(sheet, item) or namesake(item, sheet.gear):
                return sheet, item, True
    return sheets[0], typed, False


@shorthand
def _drop_an_item(play: Play, line: str) -> Call | None:
    """`/drop rope` takes all of it out of the pack that has it."""
    name, _, words = line.partition(" ")
    if not (name.lower() == "/drop" and words and lookup.party_of(play).heroes):
        return None
    sheet, item, is_carried = _using(lookup.party_of(play), words)
    return parser.read(play, f"/gear {item} 0 who:{quoted(sheet.name)}") if is_carried else None


@rereading("use")
def _use_an_item(play: Play, words: str) -> str | None:
    """Where the game's own /use cannot be played, `/use Mira potion` takes one from her gear."""
    command = action_in(play, "use")
    if not (words and command.unavailable and command.unavailable(play)):
        return None
    if not lookup.party_of(play).heroes:
        return None
    party = lookup.party_of(play)
    sheet, item, is_carried = _using(party, words)
    is_one_heros = len(_carriers(party, GearArgs(text=words))[0]) == 1 and ":" not in words
    if is_carried and is_one_heros:
        return f"/gear {item} -1 who:{quoted(sheet.name)}"
    is_the_games = any(feature.name == command.feature for feature in play.features)
    return f"/gear {words} -1" if item and (is_carried or not is_the_games) else None
