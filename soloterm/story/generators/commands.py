"""/generate, and the offers of a first party and of an heir."""

import re
from collections import Counter as Tally
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Annotated

from pydantic import ConfigDict, Field

from soloterm.content.generators import rolls_heroes
from soloterm.engine import parser
from soloterm.engine.arguments import AnyName, Args, Option, option_in, unquoted, words_of
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import SHORTHANDS, Call, action, offering, rereading
from soloterm.engine.reply import Item, Listing, Offer, Reply, combined, shown
from soloterm.rules.characters.sheet import HIRELING, Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.games.descriptions import described
from soloterm.rules.games.generator_schema import HERO, MOST_AT_ONCE, NAME, Generator
from soloterm.rules.games.generators import Values, applies, as_given, choices, is_a_number, needs
from soloterm.rules.names import either, name_key, nearest, quoted
from soloterm.rules.text import shorten, unmarked
from soloterm.store import cast
from soloterm.store.models import lists, settings
from soloterm.store.models.fields import fields_of, set_field
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import GENERATED, Part
from soloterm.store.models.lists import Element
from soloterm.story.fights.commands.foes import SURROUNDINGS
from soloterm.story.generators import heroes, making
from soloterm.story.generators.catalogue import generator_for, generators, kind_called, supplied
from soloterm.story.generators.making import label
from soloterm.story.lists.commands.lists import FIELDS_TYPED, element_meant
from soloterm.story.party.commands import lookup
from soloterm.story.tables.commands.tables import IN_ITS_PLACE, RollFields

_FILLERS = ("a", "an", "the", "some", "me", "new", "random", "another", "of")
_NUMBERS = ("one", "two", "three", "four", "five", "six")
_KEPT_ON_ANY_ELEMENT = ("kind", "stance")


def _completions(play: Play, typed: str) -> list[str]:
    known = generators(play.db)
    first, space, _ = typed.partition(" ")
    if space and first.lower() in known:
        generator = known[known[first.lower()].of or first.lower()]
        return [f"{first} {word}" for word in _loose_words(generator) if " " not in word]
    return [*known, *(lists.names_holding(play.db, typed) if typed else ())]


def _field_keys(play: Play, _: str) -> list[str]:
    every = (pair for each in generators(play.db).values() for pair in each.fields.items())
    return list(dict.fromkeys(key for key, recipe in every if recipe.to != "nowhere"))


def _dead_names(play: Play, _: str) -> list[str]:
    return [sheet.name for sheet in _without_an_heir(play)]


class GenerateArgs(Args):
    model_config = ConfigDict(extra="allow")

    words: Annotated[str, AnyName("KIND NAME", _completions, limit=300)] = ""
    again: Annotated[str, Option("FIELD", _field_keys)] = ""
    count: Annotated[int | None, Field(ge=1, le=MOST_AT_ONCE)] = None
    heir: Annotated[str, Option("HERO", _dead_names)] = ""


@dataclass
class _NewThings:
    """What a line asks to be made. `members` has the given values of each one."""

    kind: str
    generator: Generator
    name: str
    members: list[Values]
    heir_of: Sheet | None = None


@dataclass
class _Revision:
    """What a line asks of something that exists. With nothing asked, its fields are listed."""

    element: Element
    generator: Generator
    again: list[str] = field(default_factory=list)
    given: Values = field(default_factory=dict)


def _loose_words(generator: Generator) -> dict[str, str]:
    """The values that need no key, such as `thief`, each with its key."""
    read = {recipe.by for recipe in generator.fields.values()}
    keys = [key for key in _shown_keys(generator) if key in read or generator.fields[key].choices]
    keys = [key for key in keys if not generator.fields[key].later]
    return {word: key for key in keys for word in choices(generator, key) if word[0].isalpha()}


def _number(word: str) -> int | None:
    if word.lower() in _NUMBERS:
        return _NUMBERS.index(word.lower()) + 1
    return int(word) if re.fullmatch(r"[0-9]{1,6}", word) else None


def _kind_and_rest(known: dict[str, Generator], words: list[str]) -> tuple[str, list[str]]:
    """The kind that the words ask for, as in `3 npcs`, `a thief` or `Hanne npc`, and the others."""
    while len(words) > 1 and words[0].lower() in _FILLERS:
        words = words[1:]
    at = 1 if len(words) > 1 and _number(words[0]) is not None else 0
    for end in (at + 3, at + 2, at + 1):  # a kind may be several words: precursor vault
        if kind := kind_called(known, "-".join(words[at:end])):
            return kind, words[:at] + words[end:]
    if words[-1].islower() and (kind := kind_called(known, words[-1])):
        return kind, words[:-1]
    for middle in range(at + 1, len(words) - 1) if " ".join(words).islower() else ():
        if kind := kind_called(known, words[middle]):  # ice planet terminus
            return kind, words[:middle] + words[middle + 1 :]
    word = words[at].lower()
    for key, generator in sorted(known.items(), key=lambda pair: pair[0] != HERO):
        loose = _loose_words(generator)
        for spelt in (each for each in loose if each.lower() in (word, word.removesuffix("s"))):
            if loose[spelt] == next(iter(loose.values())):  # a class asks for a hero, a sword not
                return key, [*words[:at], spelt.lower(), *words[at + 1 :]]
    for key, generator in known.items() if words[at].islower() else ():
        if any(
            {word, word.removesuffix("s")} & {*each.words} for each in generator.fields.values()
        ):
            return key, words
    begun = [key for key in known if key.startswith(words[at]) and len(word) > 2]
    return (begun[0], words[:at] + words[at + 1 :]) if len(begun) == 1 else ("", words)


def _field_called(generator: Generator, typed: str) -> str:
    keys = [key for key, recipe in generator.fields.items() if recipe.to != "nowhere"]
    key = "-".join(typed.lower().split())
    fitting = [each for each in keys if each == key] or [each for each in keys if key in each]
    if len(fitting) != 1:
        choice = either(fitting or keys, 20)
        raise Refusal(f"again: cannot be “{shorten(typed)}”. Choose {choice}.", word=typed)
    return fitting[0]


def _given(generator: Generator, typed: Values) -> Values:
    """The values as the generator spells them. A key that is nearly one of its own is refused."""
    for key in typed.keys() - {*generator.fields, *_KEPT_ON_ANY_ELEMENT, NAME}:
        if near := nearest(key, list(generator.fields), 80):
            raise Refusal(f"{generator.title} has no field {key}. Did you mean {near}:?", word=key)
    return {k: as_given(generator, k, v) if k in generator.fields else v for k, v in typed.items()}


def _with_pairs_joined(words: list[str], values: Collection[str]) -> list[str]:
    """The words, of which any two that spell one of these values have become one."""
    joined: list[str] = []
    for word in words:
        if joined and name_key(f"{joined[-1]} {word}") in values:
            joined[-1] = f"{joined[-1]} {word}".lower()
        else:
            joined.append(word)
    return joined


def name_and_values(generator: Generator, words: list[str]) -> tuple[str, int | None, Values]:
    """Share words out among a name, a number of things, and values that need no key."""
    loose = {name_key(word): (key, word) for word, key in _loose_words(generator).items()}
    for spelt, pair in list(loose.items()):  # ice for Ice World, deep space as two words
        loose.setdefault(spelt.partition(" ")[0], pair)
        loose.setdefault(spelt.replace("-", " "), pair)
    name: list[str] = []
    values: Values = {}
    count = None
    for word in _with_pairs_joined(words, loose):
        is_plain = word.islower() or len(words) == 1
        is_a_lead = word in (*_FILLERS, "called", "named") and (word != "the" or len(words) == 1)
        if is_plain and name_key(word) in loose and loose[name_key(word)][0] not in values:
            values.update([loose[name_key(word)]])
        elif not name and _number(word) is not None and (is_plain or word.isdecimal()):
            count = _number(word)
        elif name or not is_a_lead:
            name.append(word)
    if values and name and name[-1] in _FILLERS:  # Pip the thief
        name.pop()
    return unmarked(unquoted(" ".join(name).rstrip(","))), count, values


def _numbered_fields(generator: Generator, words: list[str]) -> tuple[list[str], Values]:
    """The other words, and the values of those such as `300 people` and `level 3`."""
    keys = [key for key in _shown_keys(generator) if is_a_number(generator.fields[key])]
    rest: list[str] = []
    values = {}
    for word in words:
        number, key = sorted([rest[-1], word]) if rest else ("", "")
        if key in keys and number.isdecimal():
            values[key], rest = (
                number,
                rest[:-2] if rest[-2:-1] in (["of"], ["with"]) else rest[:-1],
            )
        else:
            rest.append(word)
    return rest, values


def _read_words(
    play: Play, generator: Generator, words: list[str]
) -> tuple[str, int | None, Values]:
    """The name, the number of things, and every value that the words give with no key."""
    words, numbered = _numbered_fields(generator, words)
    name, count, loose = name_and_values(generator, words)
    if not name or any(word[0] in "\"'“" for word in words) or making.element_called(play, name):
        return name, count, numbered | loose
    article = [word for word in words[:1] if word in ("a", "an") and not loose]
    tables = making.rolling_of(play, generator).tables
    left, about = described(generator, tables, [*article, *name.split()])
    return " ".join(left) if about else name, count, about | numbered | loose


def _listed_members(generator: Generator, words: list[str]) -> list[Values]:
    """One member for each of `2 fighters and a cleric`, or none if the words say anything else."""
    loose = {name_key(word): {key: word} for word, key in _loose_words(generator).items()}
    members: list[Values] = []
    count = None
    for word in name_key(" ".join(words).replace(",", " ")).split():
        spellings = (word, word.removesuffix("s"), word.replace("ves", "f"))
        if values := next((loose[each] for each in spellings if each in loose), None):
            members += [values] * min(1 if count is None else count, MOST_AT_ONCE + 1)
            count = None
        elif _number(word) is not None:
            count = _number(word)
        elif word not in (*_FILLERS, "and"):
            return []
    is_one_field = len({key for member in members for key in member}) == 1
    return members if is_one_field and count is None and len(members) > 1 else []


def _new_things(play: Play, args: GenerateArgs, kind: str, words: list[str]) -> _NewThings:
    known = generators(play.db)
    group = known[kind]
    kind = group.of or kind
    generator = known[kind]
    listed = _listed_members(generator, words) if group.of else []
    name, count, loose = ("", len(listed), {}) if listed else _read_words(play, generator, words)
    given = _given(generator, loose | (args.model_extra or {}))
    name, count = given.pop(NAME, name), args.count or count
    if count is not None and not 1 <= count <= MOST_AT_ONCE:
        raise Refusal(f"/generate makes from 1 to {MOST_AT_ONCE} at a time, not {count:,}.")
    kinds = listed or group.members or [{}]
    members = list(islice(cycle(kinds), count or len(kinds)))
    if name and len(members) > 1:
        raise Refusal(
            f"“{shorten(name)}” can name only one, and this makes {len(members)}. "
            f"For one, type /generate {kind} {shorten(name)}"
        )
    things = _NewThings(kind, generator, name, [member | given for member in members])
    if args.heir:
        if generator.kind != HERO or len(members) > 1:
            raise Refusal("An heir is one hero: /generate hero heir:NAME")
        things.heir_of = _fallen_hero(play, args.heir)
        things.members = [_calling_of(things.heir_of, known) | given]
    _refuse_a_taken_name(play, things)
    return things


def _refuse_a_taken_name(play: Play, things: _NewThings) -> None:
    """An element that is only a name so far, or only partly filled in, can be generated."""
    element = making.element_called(play, things.name) if things.name else None
    if element is None:
        if things.name and things.generator.kind == HERO and _means_other_heroes(play, things.name):
            raise Refusal(f"“{shorten(things.name)}” means other heroes. Choose another name.")
        return
    had, fields = fields_of(play.db, element.id), things.generator.fields
    is_whole = all(
        key in (*had, NAME) or fields[key].later or not applies(things.generator, key, had)
        for key in _shown_keys(things.generator)
    )
    is_other = element.kind not in (things.kind, things.generator.kind) and (
        element.kind != "npc" or (had and things.generator.kind != HERO)
    )
    made_by = generator_for(play.db, element.kind, had)
    if made_by and things.generator.kind != HERO and made_by.title != things.generator.title:
        is_other = is_other or len(made_by.fields.keys() & had.keys()) > 2
    if element.hero or is_other or (is_whole and things.generator.kind != HERO):
        raise Refusal(
            f"The name “{shorten(element.name)}” is taken. Choose another, or roll one of "
            f"the fields again with /generate {shorten(element.name)}"
        )


def _means_other_heroes(play: Play, name: str) -> bool:
    return name.lower() == "all" or bool(lookup.heroes_spelt_out(lookup.party_of(play), name))


def _fallen_hero(play: Play, typed: str) -> Sheet:
    sheet = lookup.hero(lookup.party_of(play), typed)
    if sheet.status != "dead":
        raise Refusal(f"{sheet.name} is not dead, and so has no heir. Leave out heir:.")
    if not any(sheet is each for each in _without_an_heir(play)):
        raise Refusal(f"{sheet.name} already has an heir.")
    return sheet


def _calling_of(sheet: Sheet, known: dict[str, Generator]) -> Values:
    """The dead hero's values for the keys in which the members of a party differ."""
    members = [each for group in known.values() if group.of == HERO for each in group.members]
    return {k: sheet.text(k) for each in members for k in each if sheet.text(k) == each[k]}


def _revision(play: Play, args: GenerateArgs, element: Element) -> _Revision:
    generator = generator_for(play.db, element.kind, fields_of(play.db, element.id))
    if generator is None:
        raise Refusal(
            f"{shorten(element.name)} is of the kind {element.kind}, which no generator makes. "
            f"The generators are {either(list(generators(play.db)))}."
        )
    if args.count or args.heir:
        raise Refusal(f"{shorten(element.name)} exists, so count: and heir: do not apply.")
    again = [_field_called(generator, each) for each in args.again.split(",") if each.strip()]
    given = _given(generator, args.model_extra or {})
    if both := set(again) & set(given):
        raise Refusal(f"{min(both)} is both given and rolled again. Leave one of them out.")
    return _Revision(element, generator, list(dict.fromkeys(again)), given)


def _asked(play: Play, args: GenerateArgs) -> _NewThings | _Revision | None:
    known, typed = generators(play.db), unmarked(args.words)
    if not typed:
        if args.model_fields_set - {"words"}:
            raise Refusal(
                f"Say what to generate: {either(list(known), 30, 400)}, or a name with again:."
            )
        return None
    kind, rest = _kind_and_rest(known, [word[0] for word in words_of(args.words)])
    element = making.element_called(play, typed)
    if element and (args.again or not kind_called(known, typed)):
        return _revision(play, args, element)
    if args.again:
        if kind and not rest:
            raise Refusal(f"again: needs a name: /generate NAME again:{shorten(args.again)}")
        name = unmarked(unquoted(" ".join(rest))) if kind else typed
        return _revision(play, args, element_meant(play, name))
    if kind:
        return _new_things(play, args, kind, rest)
    if len(owners := cast.everyone(play.db).called(typed)) == 1:
        return _revision(play, args, play.db.get_one(Element, owners[0]))
    name, _, last = typed.rpartition(" ")
    if name and making.element_called(play, name):
        raise Refusal(f"To roll a field again: /generate {shorten(name)} again:{shorten(last)}")
    near = nearest(typed.split()[0], list(known), 70)
    hint = f"Did you mean {near}?" if near else f"Choose {either(list(known), 30, 400)}."
    raise Refusal(f"No generator, element or hero is called “{shorten(typed)}”. {hint}", word=typed)


@SHORTHANDS.add
def _a_kind_as_a_command(play: Play, line: str) -> Call | None:
    """`/planet` is `/generate planet`."""
    if line.startswith("/") and line[1:].partition(" ")[0].lower() in supplied(play.db):
        return parser.read(play, f"/generate {line[1:]}")
    return None


@rereading("npc")
def _an_npc(_: Play, words: str) -> str:
    return f"/generate npc {words}"


@rereading("place")
def _a_place(_: Play, words: str) -> str:
    return f"/generate place {words}"


@rereading("generate")
def _a_table(play: Play, words: str) -> str | None:
    """`/generate weather` is `/table weather`, since no generator has that name."""
    typed = [word[0] for word in words_of(words)]
    name = [word for word in typed if not option_in(word, GenerateArgs) and word[0] != "["]
    if not name or "again:" in words or _kind_and_rest(generators(play.db), name)[0]:
        return None
    if cast.everyone(play.db).called(unmarked(unquoted(" ".join(name)))):
        return None
    words = re.sub(r"^(?:(?:a|an|some|new|random) )+", "", words)
    try:
        play.tables.choose(" ".join(word for word in name if word in words.split()))
    except Refusal:
        return None
    return f"/table {words}"


@IN_ITS_PLACE.add
def _from_a_book(play: Play, table: str) -> RollFields | None:
    """`/table npc` rolls a book's generator without keeping it, and `/table name` its name."""
    if table not in (NAME, "npc", "place", "settlement"):
        return None
    known = supplied(play.db)
    generator = known.get(kind_called(known, "npc" if table == NAME else table))
    if generator is None or NAME not in generator.fields:
        return None
    rolling, wanted = making.rolling_of(play, generator), [NAME] if table == NAME else None
    return lambda: {label(key): value for key, value in rolling.fill({}, wanted).items()}


def _will_generate(play: Play, args: GenerateArgs) -> str:
    asked = _asked(play, args)
    if asked is None:
        return f"Choose what to generate · {', '.join(generators(play.db))}"
    if isinstance(asked, _Revision):
        given = [f"{label(key)}: {value or 'none'}" for key, value in asked.given.items()]
        again = [f"roll {label(key)} again" for key in asked.again]
        return " · ".join(
            [asked.element.name, *(again + given or ["choose a field to roll again"])]
        )
    shared = dict.fromkeys(k for each in asked.members for k in each)
    given = [
        f"{k}: {', '.join(dict.fromkeys(m[k] for m in asked.members if k in m))}" for k in shared
    ]
    rolled = [
        label(key)
        for key, recipe in asked.generator.fields.items()
        if not (
            recipe.later or recipe.to == "nowhere" or key in shared or (key == NAME and asked.name)
        )
    ]
    what = (
        asked.generator.title if len(asked.members) == 1 else f"{len(asked.members)} × {asked.kind}"
    )
    whose = f", heir of {asked.heir_of.name}" if asked.heir_of else ""
    lead = f"Roll and keep: {asked.name or what}{whose}"
    rolls = (
        f"{', '.join(rolled[:6])} and {len(rolled) - 6} more"
        if len(rolled) > 7
        else ", ".join(rolled)
    )
    later = "then /generate NAME rolls any part again"
    return " · ".join([lead, *given, f"rolls {rolls or 'nothing'}", later])


@action(
    "generate",
    also="gen npc place",
    search="generator random create settlement heir",
    example="/generate npc Hanne trade:ferrywoman",
    rolls=True,
    preview=_will_generate,
    for_games=lambda values: values.keys() <= {"words", "count"},
)
def generate(play: Play, args: GenerateArgs) -> Reply:
    """Roll a whole NPC, place, settlement, hero or party, and keep it with its fields.

    A key:value that you give is not rolled, as in /generate hero Pip class:thief. Afterwards,
    /generate Pip again:weapon rolls one field again, /generate Pip weapon:sling types over it, and
    /generate Pip lists the fields. heir:NAME makes the hero who takes a dead one's place.
    """
    asked = _asked(play, args)
    if asked is None:
        return _kinds(play)
    if isinstance(asked, _Revision):
        return _revise(play, asked) if asked.again or asked.given else _fields(play, asked)
    replies, name = [], ""
    for given in asked.members:
        made = making.generate(play, asked.kind, asked.name, given)
        if asked.heir_of:
            _inherit(play, made, asked.heir_of)
        replies.append(making.tell(play, made))
        name = name or made.name
        for follow_up in making.FOLLOW_UPS.of(play.features):
            play.offers.extend(follow_up(play, made))
    play.reason = f"{name} joins" if len(replies) == 1 else "the party gathers"
    reply = combined(replies, asked.generator.title)
    play.remarks.extend(_doubt(asked))
    return replace(reply, text=f"{reply.text}\nTo roll any part again: /generate {name}")


def _doubt(asked: _NewThings) -> Iterator[str]:
    """A name in lower case may have been meant to say what the thing is."""
    keys = [key for key, recipe in asked.generator.fields.items() if recipe.words]
    if keys and asked.name.islower():
        yield (
            f"“{asked.name}” was taken as the name. If it is the {label(keys[0])}, "
            f"undo this and give {keys[0]}:{quoted(asked.name)}"
        )


def _kinds(play: Play) -> Reply:
    items = [
        Item(key, "", _described(each), f"/generate {key}")
        for key, each in generators(play.db).items()
    ]
    return shown(Listing("Generate", items, "roll and keep"))


def _described(generator: Generator) -> str:
    keys = ", ".join(map(label, _shown_keys(generator)))
    return "\n\n".join(filter(None, [generator.about, keys and f"Fields: {keys}"]))


def _shown_keys(generator: Generator) -> list[str]:
    return [key for key, recipe in generator.fields.items() if recipe.to != "nowhere"]


def _fields(play: Play, asked: _Revision) -> Reply:
    values, name = making.values_of(play, asked.element, asked.generator), asked.element.name
    items = []
    for key in _shown_keys(asked.generator):
        if not applies(asked.generator, key, values):
            continue
        known = choices(asked.generator, key)
        help_ = [
            values.get(key, ""),
            f"To choose it yourself: /generate {name} {key}:…",
            f"Some choices: {', '.join(known)}" if known else "",
        ]
        note, detail = values.get(key, "not yet rolled"), "\n\n".join(filter(None, help_))
        items.append(Item(label(key), note, detail, f"/generate {quoted(name)} again:{key}"))
    return shown(Listing(name, items, "roll again"))


def _revise(play: Play, asked: _Revision) -> Reply:
    generator = asked.generator
    changes = making.revise(play, asked.element, generator, asked.again, asked.given)
    hidden = generator.fields.keys() - set(_shown_keys(generator))
    told = {key: change for key, change in changes.items() if key not in hidden}
    name = asked.element.name
    if not told:
        return Reply(f"{name} stays the same.")
    first, *others = sorted(told, key=lambda key: key not in (*asked.again, *asked.given))
    reply = play.record(
        Part.ORACLE,
        f"{told[NAME][0] if NAME in told else name}'s {label(first)}",
        kind=GENERATED,
        answer=told[first][1] or "none",
        detail="\n".join(f"{label(key)}: {told[key][1] or 'none'}" for key in others),
    )
    reply.pane = "combat" if asked.element.hero else "lists"
    play.reason = "rolled again" if asked.again else "chosen"
    is_named_by_a_field = NAME in generator.fields and not asked.element.hero
    if is_named_by_a_field and NAME not in told and told.keys() & needs(generator, NAME):
        reply.offers = [Offer(f"/generate {quoted(name)} again:name", "roll a name to suit")]
    return reply


@FIELDS_TYPED.add
def _those_that_follow(play: Play, element: Element, keys: Collection[str]) -> Iterator[Offer]:
    """Editing a field rolls nothing, so offer to roll the fields that depended on it."""
    had = fields_of(play.db, element.id)
    generator = generator_for(play.db, element.kind, had) if len(had) > len(keys) else None
    if generator is None or element.hero:
        return
    stale = [k for k in generator.fields if k in had and k not in keys]
    if stale := [k for k in stale if not set(keys).isdisjoint(needs(generator, k))]:
        line = f"/generate {quoted(element.name)} again:{','.join(stale)}"
        yield Offer(line, f"roll {' and '.join(map(label, stale))} again, to suit")


def _inherit(play: Play, heir: making.Made, dead: Sheet) -> None:
    """Note whose heir this is. Survivors hand over all that the dead hero gained on the way."""
    party, sheet = lookup.party_of(play), heroes.sheet_named(play, heir.name)
    dead = party.hero_named(dead.name)
    set_field(play.db, heir.element.id, "heir-of", dead.name)
    origin = replace(heroes.origin_of(play.db, sheet), heir_of=heroes.uid_of(play.db, dead))
    heroes.note_origin(play.db, sheet, origin)
    if len(party.living) > 1:
        gained = Tally(dead.gear)
        for key, value in heroes.origin_of(play.db, dead).values.items():
            if key in heir.generator.fields and heir.generator.fields[key].to == "gear":
                gained -= heroes.items_in(value)
        sheet.gear, dead.gear = dict(Tally(sheet.gear) + gained), dict(Tally(dead.gear) - gained)
        party.save()


def _without_an_heir(play: Play) -> list[Sheet]:
    dead = [each for each in Party.of(play.db).heroes if each.status == "dead" and not each.kind]
    dead = [each for each in dead if HIRELING not in each.stats]
    followed = {origin.heir_of for origin in heroes.origins(play.db).values()} if dead else ()
    return [sheet for sheet in dead if heroes.uid_of(play.db, sheet) not in followed]


def heir_offers(play: Play) -> list[Offer]:
    """An heir for each dead hero who has none, in a game that rolls its heroes."""
    if not rolls_heroes(settings.preset(play.db)):
        return []
    return [
        Offer(f"/generate hero heir:{quoted(sheet.name)}", f"{sheet.name}'s heir joins the party")
        for sheet in _without_an_heir(play)
    ]


def _is_underground(play: Play) -> bool:
    return any(find(play) for find in SURROUNDINGS.of(play.features))


@offering(Rank.OWED)
def _an_heir_when_all_are_dead(play: Play) -> Iterator[Offer]:
    party = Party.of(play.db)
    if party.heroes and not (party.living or party.fight.live or _is_underground(play)):
        yield from heir_offers(play)[:1]


@offering(Rank.SUGGESTED)
def _an_heir_in_town_or_on_the_road(play: Play) -> Iterator[Offer]:
    """In a dungeon, an heir is offered only if nobody else is left to play."""
    offers = heir_offers(play)
    if offers and not (Party.of(play.db).living and _is_underground(play)):
        yield from offers
