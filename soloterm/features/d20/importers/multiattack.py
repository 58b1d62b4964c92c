"""Reads a Multiattack into the lists of actions that it allows."""

import re
from collections.abc import Sequence
from itertools import combinations, product

from soloterm.features.d20.importers.english import NUMBER, NUMBERS, sentences
from soloterm.features.d20.shapes import Action

Way = tuple[str, ...]

_MOST_WAYS = 12
_COUNTS = {**NUMBERS, "once": 1, "twice": 2}
_OPENING = re.compile(
    r"(?i)(?:or |alternatively, |in [\w ,]+ form, )?(?:the [\w' -]+?|it|he|she|[\w' -]+?) "
    r"(?:then |can )?(?P<body>(?:makes?|uses?|attacks) .*)"
)
_ANOTHER_WAY = re.compile(rf",? or (?:it )?(?=(?:makes |uses |{NUMBER} ))")
_FILLER = re.compile(
    rf"\b(?:{NUMBER}|once|twice|times|makes?|uses?|attacks?|with|its|his|her|their|to|of|either|or"
    r"|using|in any combination|melee|ranged|weapon|if available|if it can|it|can|an?|the|then"
    r"|other)\b|,|\(\w+ form\)"
)


def read_multiattack(text: str, actions: Sequence[Action]) -> tuple[tuple[Way, ...], str]:
    """Each way to make it, and the sentences that those do not cover."""
    usable = [action for action in actions if action.cost == "action"]
    ways: list[Way] = []
    first: Way = ()
    unplayed = []
    for sentence in sentences(text):
        opening = _OPENING.fullmatch(sentence) if len(sentence) < 300 else None
        is_an_alternative = not ways or re.match(r"(?i)or |alternatively|in .* form", sentence)
        found = _ways(opening["body"].lower(), usable) if opening and is_an_alternative else []
        if (
            found
            and not ways
            and not first
            and re.search(r"can use", sentence)
            and not found[0][1:]
        ):
            first = found[0]
        elif found:
            ways += found
        elif opening and not ways and (start := _ways_in_part(opening["body"].lower(), usable)):
            ways += start
            unplayed.append(f"{sentence}.")
        elif replaced := _with_a_replacement(sentence.lower(), ways, usable):
            ways += replaced
        else:
            unplayed.append(f"{sentence}.")
    ways = [*((*first, *way) for way in ways), *ways]
    return tuple(dict.fromkeys(ways))[:_MOST_WAYS], " ".join(unplayed) if ways else text


def _ways_in_part(body: str, actions: Sequence[Action]) -> list[Way]:
    """The ways that are certain in a sentence which goes on to say something that is not."""
    start = re.split(r", each of which|,? and,? (?:if it can, |it can )?uses?\b|, or it ", body)[0]
    forms = re.findall(r"(?:: | or )(.*?) \(\w+ form\)", body)
    return [way for words in forms or [start] for way in _ways(words, actions)]


def named_in(words: str, actions: Sequence[Action]) -> tuple[list[str], str]:
    """The actions that the words name, in the singular or the plural, and the other words."""
    found = []
    for action in sorted(actions, key=lambda action: -len(action.name)):
        stem = re.escape(re.sub(r" ?\(.*|e?s$", "", action.name.lower()).removesuffix("e"))
        stem = stem.replace("hoov", "hoo(?:v|f)")
        if stem and (named := re.search(rf"\b{stem}(?:e|s|es|er)?\b", words)):
            found.append((named.start(), action.name))
            words = words.replace(named[0], " " * len(named[0]))
    for action in () if found else actions:  # "its stinger" for Tail Stinger
        if named := re.search(rf"\b{re.escape(action.name.lower().rpartition(' ')[2])}\b", words):
            return [action.name], words.replace(named[0], "")
    return [name for _, name in sorted(found)], words


def _ways(body: str, actions: Sequence[Action]) -> list[Way]:
    """The ways in words such as "makes two attacks: one with its bite and one with its claws"."""
    weapons = [action.name for action in actions if action.attack]
    if limited := re.fullmatch(r"makes two attacks, only one of which can be (.*)", body):
        once = named_in(limited[1], actions)[0][:1]
        others = [name for name in weapons if name not in once]
        return [(name, other) for other in others for name in (*once, other)]
    if re.fullmatch(r"makes two melee attacks, each one with a different weapon", body):
        return list(combinations([a.name for a in actions if a.attack == "melee"], 2))
    body = re.sub(rf"(?:either )?{NUMBER} (?:melee )?attacks ?(?::|--?|—) ?(?={NUMBER})", "", body)
    ways: list[Way] = []
    for alternative in _ANOTHER_WAY.split(re.sub(r"--|—|:|-(?=or )", " ", body)):
        pieces = re.split(rf",? and,? |, (?={NUMBER} |uses )", alternative)
        choices = [_choices(piece, actions) for piece in pieces]
        if not all(choices) or len(choices) > len(NUMBERS):
            return []
        ways += [sum(way, ()) for way in product(*(each[:3] for each in choices))]
    return ways


def _choices(piece: str, actions: Sequence[Action]) -> list[Way]:
    """What "two with its claws or spear" can be: two claws, or two spears."""
    names, rest = named_in(piece, actions)
    if _FILLER.sub("", rest).strip():
        return []
    counts = [_COUNTS[word] for word in re.findall(r"\w+", rest) if word in _COUNTS]
    if not names and counts:
        attacks = [action for action in actions if action.attack and not action.recharge]
        melee = [action.name for action in attacks if action.attack == "melee"]
        ranged = [a.name for a in attacks if a.attack == "ranged" or "thrown" in a.properties]
        names = melee if "melee" in rest else ranged if "ranged" in rest else [*melee, *ranged]
    return [(name,) * (counts[0] if counts else 1) for name in dict.fromkeys(names)]


def _with_a_replacement(sentence: str, ways: Sequence[Way], actions: Sequence[Action]) -> list[Way]:
    """The further ways that "It can use its Life Drain in place of one longsword attack" gives."""
    found = re.fullmatch(
        r"it can replace one (?P<old>of those attacks|attack) with (?P<new>.*)", sentence
    ) or re.fullmatch(
        r"it can use (?P<new>.*) (?:in place|instead) of (?:one|its) (?P<old>[\w ]*)", sentence
    )
    if not found:
        return []
    names, rest = named_in(found["new"], actions)
    old, more = named_in(found["old"], actions)
    if _FILLER.sub("", f"{rest} {more}".replace("those", "")).strip():
        return []
    return [
        (*way[:at], name, *way[at + 1 :])
        for way in ways
        for name in names
        for at, action in enumerate(way)
        if action not in way[:at] and (action in old or not old)
    ]
