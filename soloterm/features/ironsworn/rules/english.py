"""Reading plain English for what it clearly gives, where our tables do not know the move or card.

A wrong offer is worse than none. So a clause counts only if all of it is a known phrase, and a
sentence with a condition counts only if the condition can be checked. What is read comes out in
the notation of `effects.py`.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from soloterm.features.ironsworn.rules.book_text import last_part, modern_id

_METER = "(momentum|health|spirit|supply)"
_LINK = re.compile(r"\[([^\[\]]+)\]\(([^()\s]+)\)")
_NUMBERS = {"a": "1", "one": "1", "two": "2", "three": "3", "twice": "2", "three times": "3"}
_LOSS = r" \(-?(\d)(?: harm| stress)?\)"
_PHRASES = {  # “a”, “one” and “twice” have become digits by the time these are tried
    rf"(?:take |suffer )?(?:an additional |another |up to )?([-+]\d) {_METER}(?: more)?": r"\2 \1",
    r"(?:take|suffer) (?:an additional )?([-+]\d) integrity": r"card integrity \1",
    r"take \+?(\d) experience": r"xp +\1",
    r"mark progress(?: (\d))?(?: (?:on|per the rank of) (?:the|your) (\w+))?": r"progress \2 \1",
    r"inflict your harm": "harm 0",
    r"mark (\d) (?:extra )?ticks? on your (\w+)(?: legacy| progress)? track": r"ticks \2 \1",
    r"fill (\d) (?:clock )?segments?": r"clock \1",
    r"(?:are|stay) in control|(?:have|take|retain) (?:the )?initiative": "position control",
    r"(?:are|stay) in 1 bad spot|lose initiative|your foe has initiative": "position bad-spot",
    r"add \+(\d) on your next move": r"add \1",
    r"roll on the (?:following )?table(?: below)?": "table",
    rf"<lose_momentum>{_LOSS}": r"momentum -\1",
    rf"<sacrifice_resources>{_LOSS}": r"supply -\1",
    rf"<endure_harm>{_LOSS}": r"health -\1, move endure_harm",
    rf"<endure_stress>{_LOSS}": r"spirit -\1, move endure_stress",
    rf"<withstand_damage>{_LOSS}": r"card integrity -\1, move withstand_damage",
    r"make 1 suffer move \(-([12])\)": r"@suffer-\1",
    r"are harmed": "@harmed",
    r"are stressed": "@stressed",
    r"<(?!ask_the_oracle)(\w+)>": r"move \1",
}
_FILLER = re.compile(r"^(?:choose 1: |(?:you|must|may|also|then|instead|and|but) )+")
_RESULT = re.compile(r"^on 1 (strong hit|weak hit|hit|miss)( with 1 match)?, ")
_HEDGE = re.compile(r"\b(?:if|when|whenever|unless|until|once|for each|alternatively)\b")
_CONDITION = re.compile(r"if (?:you are (not )?([\w ]+)|your (\w+) is (not )?0), (.+)")


def _simplified(text: str) -> str:
    """Lower case without emphasis, with numbers as digits, and with a link as `<its key>`."""
    words = _LINK.sub(lambda link: f"<{last_part(modern_id(link[2]))}>", text).casefold()
    words = re.sub(r"__|\*\*", "", words).translate(str.maketrans("’−–", "'--"))
    words = re.sub(r" ?\((?![-+]|\d|decide)[^()]*\)", "", words)
    return re.sub(r"\b(three times|a|one|two|three|twice)\b", lambda n: _NUMBERS[n[1]], words)


def _sentences(paragraph: str) -> list[str]:
    return [each.strip(" .:") for each in re.split(r"(?<=[^.]\.)\s+", paragraph) if each.strip()]


def _effect(clause: str, impacts: Collection[str]) -> str:
    clause = _FILLER.sub("", clause.strip())
    for phrase, notation in _PHRASES.items():
        if found := re.fullmatch(phrase, clause):
            return " ".join(found.expand(notation).split())
    verb, _, impact = clause.partition(" ")
    return clause if verb in ("mark", "clear") and impact in impacts else ""


def _options(sentence: str, impacts: Collection[str] = ()) -> list[str]:
    """What a sentence gives: one option, or one for each side of an “or”."""
    options = []
    for side in re.split(r",? or ", sentence):
        effects = (_effect(each, impacts) for each in re.split(r"[,;] | and | but ", side))
        options.append(", ".join(filter(None, effects)))
        if not options[-1] and re.search(rf"[-+]\d {_METER}", side):
            return []  # with one side unread, the other would pass for the only one
    return list(filter(None, options))


def _readable(paragraph: str, impacts: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each sentence with its condition in the notation, up to the first that cannot be judged."""
    condition = ""
    for whole in _sentences(paragraph):
        opening, sentence = _RESULT.match(whole), _RESULT.sub("", whole)
        found = _CONDITION.fullmatch(sentence)
        if sentence.startswith("otherwise, ") and condition:
            condition, sentence = f"?!{condition[1:]}".replace("!!", ""), sentence[11:]
        elif found and (found[3] or found[2] in impacts):
            condition = f"?{'!' if found[1] or found[4] else ''}{found[2] or f'{found[3]} 0'}"
            sentence = re.sub(r"clear (?:it|the impact)\b", f"clear {found[2]}", found[5])
        elif _HEDGE.match(sentence) or sentence.startswith(("on ", "otherwise")):
            return
        else:
            condition = "?match" if opening and opening[2] else ""
        if not _HEDGE.search(sentence):
            yield condition, sentence


@lru_cache(maxsize=256)
def outcome(text: str, impacts: Collection[str]) -> str:
    """What an outcome gives, or a move that rolls nothing, or a row of a move's table."""
    found: list[tuple[list[str], list[str]]] = []
    choosing = ""
    for paragraph in re.split(r"\n\s*\n", re.sub(r"\A\s*when ", "", _simplified(text))):
        if bullets := re.findall(r"^\s*[*-] (?:[^:.\n]+: )?(.+)", paragraph, re.MULTILINE):
            options = [
                ", ".join(filter(None, [condition, option]))
                for bullet in bullets
                for condition, sentence in _readable(bullet, impacts)
                for option in _options(sentence, impacts)
            ]
            if choosing == "both":
                found += [([], [option]) for option in options]
            elif choosing and options:
                found.append((["may", f"pick {choosing}"], options))
            choosing = ""
            continue
        for condition, sentence in _readable(paragraph, impacts):
            if choice := re.search(r"\b(?:choose ([12])|take (both))$", sentence):
                choosing = choice[1] or choice[2]
            if not (options := _options(sentence, impacts)):
                continue
            if condition == "?match" and not re.search(r"\b(also|another|more)\b", sentence):
                for head, earlier in found:  # the match's effect takes the place of the usual one
                    head += ["?!match"] * (earlier[0].split()[0] == options[0].split()[0])
            is_optional = bool(re.search(r"\bmay\b.*-\d", sentence))
            found.append(([*filter(None, [condition]), *["may"] * is_optional], options))
    return "; ".join(
        f"{', '.join(head)}: {' | '.join(options)}".lstrip(": ") for head, options in found
    )


def closing(text: str, result: str) -> str:
    """A hit on a progress move ends its track, for the reward that the words give."""
    if result == "miss":
        return ""
    return "close lower" if result == "weak-hit" and "rank lower" in text else "close full"


_TRIGGER = re.compile(r"(?:once per \w+, )?when |if you <|you may <")
_IRREGULAR = re.compile(
    r"\b(?:choose|1 time|as above|next|instead of \+?\d|first|until|burn|counts?|ally|allies)\b"
)
_REROLLS = {
    "any dice": "any",
    "all dice": "all",
    "your action die": "action",
    "1 challenge die": "challenge",
    "any challenge dice": "challenges",
    "both challenge dice": "both",
}
_ABILITY_PHRASES = {
    r"add \+(\d)\b": r"add \1",
    r"add \+(?:its )?(health|integrity|edge|heart|iron|shadow|wits)\b": r"add \1",
    r"preset your action die to (\d)": r"preset \1",
    r"if its value is less than [\w' ]*?(\w+)(?:\.|$)": r"below \1",
    r"and score 1 miss,": "needs ?miss",
    r"decide before rolling": "before",
    r"\broll \+": "rolled",
}
_ON_A_RESULT = re.compile(r"(.+?) on 1 (strong hit|hit)$")


def ability(text: str) -> list[str]:
    """The uses of an ability, one for each “when you…”, in the notation of `abilities.toml`."""
    parts: list[list[str]] = []
    for sentence in _sentences(_simplified(text)):
        if _TRIGGER.match(sentence) or re.search(r"[;:] when you|then, if you <", sentence):
            parts.append([])
        if parts:
            parts[-1].append(sentence)
    return [use for part in parts if (use := _use(part))]


def _use(sentences: list[str]) -> str:
    whole, trigger = ". ".join(sentences), re.split(r"\b(?:add|reroll|take) ", sentences[0])[0]
    if _IRREGULAR.search(whole):
        return ""
    # A later sentence about a result gives things, and any add in it is for another roll.
    roll = ". ".join(each for each in sentences if not re.match(r"on |if you (?!do)", each))
    found = [re.search(phrase, roll) for phrase in _ABILITY_PHRASES]
    clauses = [f.expand(n) for f, n in zip(found, _ABILITY_PHRASES.values(), strict=True) if f]
    clauses += [f"reroll {dice}" for words, dice in _REROLLS.items() if f"reroll {words}" in roll]
    for sentence in sentences:
        sentence = re.sub(r"^(?:if you do|then), |^.*; if you do, ", "", sentence)
        if opening := _RESULT.match(sentence):
            result, match, words = (
                opening[1],
                ", ?match" * bool(opening[2]),
                sentence[opening.end() :],
            )
        elif ending := _ON_A_RESULT.match(sentence):
            result, match, words = ending[2], "", re.split(r", | and ", ending[1])[-1]
        elif "and score 1 hit, " in sentence:
            result, match, words = "hit", "", sentence.partition("score 1 hit, ")[2]
        else:
            continue
        if not _HEDGE.search(words) and (options := _options(words)):
            clauses.append(f"?{result.replace(' ', '-')}{match}: {' | '.join(options)}")
    if not set(clauses) - {"rolled", "before", "needs ?miss"}:
        return ""
    moves = ["".join(link) for link in re.findall(r"<(\w+)>(?: \(?(\+[a-z]+))?", trigger)]
    moves += ["action"] * ("make 1 move" in trigger) + ["progress"] * ("progress move" in trigger)
    return "; ".join([*[f"for {' '.join(moves)}"] * bool(moves), *clauses])
