"""Reads one roll as people write it, such as `roll Stealth d20+2 with advantage against 15`.

The dice are found first. Each kind of phrase in `words.toml` then takes its words from either side
of them, and what is left is the label. A word of the label that could change the dice is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NoReturn

from soloterm.rules.dice.named_values import NamedValue, Names
from soloterm.rules.dice.notation import (
    COMMENT,
    Expression,
    Opening,
    Target,
    opening_expression,
    parse,
    refuse_expression,
    starts_with_dice,
)
from soloterm.rules.dice.phrases import TAKEN, Phrase, blanked, phrase_at, phrases, word_list
from soloterm.rules.dice.terms import bounds, pools
from soloterm.rules.errors import Refusal

MAX_ROLLS = 20
MAX_CHALLENGES = 10
MAX_PHRASES = 10
"""How many phrases of one kind are tried in a roll."""

Role = Literal["command", "dice", "amount", "name", "label", "faces"]

_WORD_WITH_DICE = re.compile(r"(?<![^\s:,])(?:[\w.(]+[-+*/x×])*?\(*[0-9]*[dD][0-9%fF]\S*")
_COUNT_BEFORE_DICE = re.compile(r"\s*([0-9]{1,9})\s+(?=\(*[0-9]+d[0-9%f])", re.IGNORECASE)
_UNFINISHED = re.compile(r"\s*(?:[+*/=)×÷]|[-−–]\s*(?:\(|$))")
_COMPARISON = re.compile(r"[<>]=?|[≤≥]")
_SIGN = re.compile(rf"(?<![^\s(,{TAKEN}])(?:\+|[-−](?=\S| [0-9]+ *$))")
_RANGE = re.compile(r"([0-9]{1,9})(?: ?[-–] ?| to )([0-9]{1,9})(?![\w%])")
_MEANT_AS_A_SUM = re.compile(r"\S*[+*]\S|[-+]?[0-9]+[-/][0-9]|[^\W\d]\w+(?:\.\w\w|-[0-9]+\b)")
_NAME_THEN_NUMBER = re.compile(r"[^\W\d][\w.]*:? +([0-9]{1,9})\b")
_CHALLENGE = re.compile(r",? ?([0-9]*d[0-9%][^\s,]*)", re.IGNORECASE)
_POOL = re.compile(r"([0-9]*)d(?:[0-9]+|%|F)(?:max|[^-+*x/()])*")
_ONE_D20 = re.compile(r"(?<![0-9])1?d20(?=$|[-+*x/)])")
_STRAY_NOTATION = re.compile(
    r"(?<![^\s(,])(?:[*/x×][0-9]+|[0-9]+[x+]|[kd][hl][0-9]*|[<>]=? ?[0-9]+)(?![^\s),])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class RollLine:
    """A line that rolls: its dice, what they are for, and the number to reach."""

    expression: Expression
    label: str = ""
    target: Target | None = None
    sources: tuple[NamedValue, ...] = ()
    """The values that its names stood for."""
    challenges: tuple[Expression, ...] = ()
    """The dice after `vs`, each of which the roll has to beat."""
    cap: int | None = None
    times: int = 1
    chance: str = ""
    """Such as `2 in 6`, if the roll was asked for in that way."""


def find_dice(text: str, names: Names) -> Phrase | None:
    """The first word that has dice to roll, or a chance such as `2 in 6`, which has a meaning."""
    head = COMMENT.split(text, maxsplit=1)[0]
    found = list(islice(phrases("chance", head), 1))
    for word in islice(_WORD_WITH_DICE.finditer(head), MAX_PHRASES):
        if starts_with_dice(word[0], names) or _is_a_sum(word[0], names):
            if not any(target.end == len(head[: word.start()].rstrip()) for target in _aims(head)):
                found.append(Phrase(*word.span(), ""))
            break
    return min(found, default=None)


def _is_a_sum(word: str, names: Names) -> bool:
    try:
        return opening_expression(word, names) is not None
    except Refusal:
        return True


def _aims(text: str) -> Iterator[Phrase]:
    return islice(phrases("target", text), MAX_PHRASES)


def split_rolls(line: str, names: Names) -> list[tuple[int, int]]:
    """Where each roll of `d20+5 to hit, damage 1d8+3` starts and ends.

    A comma starts a roll only between two sets of dice, and not in `vs 1d10, 1d10`.
    """
    head = COMMENT.split(line, maxsplit=1)[0]
    places: list[tuple[int, int]] = []
    start = with_dice = 0
    for comma in re.finditer(r"([,;])\s*(?=([^,;]{0,100}))", head):
        after = comma[2]
        if not find_dice(after, names) or _SIGN.match(after) or phrase_at("sum", after, 0):
            continue
        with_dice += 1
        check_count(with_dice)
        before = line[start : comma.start()]
        aims = (before[aim.end :] for aim in _aims(before))
        in_challenges = any(aim and not _CHALLENGE.sub("", aim) for aim in aims)
        if comma[1] == "," and in_challenges and starts_with_dice(after):
            continue
        if find_dice(before, names) or opening_expression(before, names):
            places.append((start, comma.start()))
            start = comma.end()
    return [*places, (start, len(line))]


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_ROLLS:
        raise Refusal(f"A line makes from 1 to {MAX_ROLLS} rolls.")


def split_roll(line: str, insist: bool = False) -> RollLine | None:
    """The roll of a line that starts with dice, or else None. With `insist`, never None."""
    line = line.strip()
    return Reading(line, Names()).roll() if insist or starts_with_dice(line) else None


class Reading:
    """The reading of one roll. After `roll`, even a refused one, it tells how far it got."""

    def __init__(self, text: str, names: Names) -> None:
        text = names.joined(text)
        self.text, self._names = text, names
        self.roles: list[tuple[int, int, Role]] = []
        self.verb = ""
        """`order` or `statement`, if a verb opens the roll."""
        self.dice = Phrase(0, 0, "")
        """Where the dice stand. If they are in words, the meaning is their notation."""
        self.is_chance = False
        self._left = COMMENT.split(text, maxsplit=1)[0]
        self._comment = text[len(self._left) :]
        self._sources: list[NamedValue] = []
        self._challenges: list[Expression] = []
        self._target: Target | None = None
        self._aimed_at = len(text)
        self._times: list[int] = []

    @property
    def before(self) -> str:
        """The words before the dice that nothing has taken."""
        return " ".join(self._left[: self.dice.start].replace(TAKEN, " ").split())

    @property
    def after(self) -> str:
        """The words after the dice that nothing has taken, without a comment."""
        return " ".join(self._left[self.dice.end :].replace(TAKEN, " ").split()).strip(",:;() ")

    def roll(self) -> RollLine:
        dice = self._dice()
        whole = self._left
        for phrase in list(self._found("label")):
            self._left = blanked(self._left, phrase.start, phrase.end, "_")
        hidden = self._left
        self._times += [int(phrase.meaning) for phrase in self._taken("repeat", "amount")]
        dice = self._modified(dice)
        advantage = {phrase.meaning for phrase in self._taken("advantage", "dice")}
        self._aim(dice)
        caps = list(self._taken("cap", "amount")) if self._challenges else []
        dice = self._with_advantage(self._summed(dice), advantage)
        self._refuse_doubts(dice)
        if hidden != whole:
            kept = zip(self._left, whole, strict=False)
            self._left = "".join(now if now == TAKEN else was for now, was in kept)
        if len(self._times) > 1:
            raise Refusal(f"Say once how many times to roll, as in {dice.text} 6 times.")
        times = self._times[0] if self._times else 1
        check_count(times)
        cap = int(caps[0].meaning) if caps else None
        sources, challenges = tuple(self._sources), tuple(self._challenges)
        target, chance = self._target, ""
        if target and self.is_chance and dice.text == self.dice.meaning:
            chance = f"{target.number} in {dice.maximum}"
        return RollLine(dice, self._label(), target, sources, challenges, cap, times, chance)

    def _take(self, start: int, end: int, role: Role) -> None:
        self._left = blanked(self._left, start, end)
        self.roles.append((start, end, role))

    def _found(self, kind: str) -> Iterator[Phrase]:
        return islice(phrases(kind, self._left), MAX_PHRASES)

    def _taken(self, kind: str, role: Role) -> Iterator[Phrase]:
        for phrase in sorted(self._found(kind)):
            self._take(phrase.start, phrase.end, role)
            yield phrase

    def _from(self, start: int) -> str:
        """The words from `start` up to the next that were taken."""
        return self._left[start:].partition(TAKEN)[0]

    def _follows_the_roll(self, place: int) -> bool:
        """Whether no word of the label stands between the dice and this place."""
        return place >= self.dice.end and not self._left[self.dice.end : place].strip(f" ,({TAKEN}")

    def _dice(self) -> Expression:
        start = 0
        if verb := phrase_at("verb", self._left, 0):
            self.verb, start = verb.meaning, verb.end
            self._take(verb.start, verb.end, "command")
        if count := _COUNT_BEFORE_DICE.match(self._left, start):
            self._times.append(int(count[1]))
            self._take(*count.span(1), "amount")
            start = count.end()
        start = len(self._left) - len(self._left[start:].lstrip())
        word = find_dice(self._left.replace(TAKEN, " "), self._names)
        self.dice = word or Phrase(start, start, "")
        # An expression may start before its first die, as `2 + d6` does, or have none.
        found = opening_expression(self._from(start), self._names)
        worded = phrase_at("dice", self._left, start)
        if worded and not (found and start + found.end >= worded.end):
            return self._worded(worded, worded.meaning)
        if not found or (word and (word.meaning or start + found.end <= word.start)):
            if word and word.meaning:
                return self._chance(word)
            start = self.dice.start
            found = opening_expression(self._from(start), self._names) or self._in_brackets(start)
        if found is None or _UNFINISHED.match(self._left, start + found.end):
            refuse_expression(self._from(start), self._names)
        self.dice = Phrase(start, start + found.end, "")
        self._take(start, self.dice.end, "dice")
        self._sources += found.sources
        return found.expression

    def _in_brackets(self, start: int) -> Opening | None:
        """The dice of `Stealth (d20+2 vs 12)`, whose brackets are no part of the expression."""
        text = self._from(start).rstrip()
        if not (start and text.startswith("(") and text.endswith(")")):
            return None
        self._left = blanked(self._left, start + len(text) - 1, start + len(text), " ")
        return opening_expression(f" {text[1:-1]}", self._names)

    def _worded(self, phrase: Phrase, notation: str) -> Expression:
        self.dice = phrase._replace(meaning=notation)
        self._take(phrase.start, phrase.end, "dice")
        return parse(notation)

    def _chance(self, phrase: Phrase) -> Expression:
        wins, sides = map(int, phrase.meaning.split())
        self.is_chance, self._target = True, Target("under", wins)
        dice = self._worded(phrase, f"d{sides}")
        if wins > sides:
            raise Refusal(
                f"“{wins} in {sides}” is a chance of more than 100%. Try {sides} in {wins}."
            )
        return dice

    def _modified(self, dice: Expression) -> Expression:
        """The dice with `drop lowest` and its like, which join the only handful that they fit."""
        for phrase in self._taken("modifier", "dice"):
            every = list(_POOL.finditer(dice.text))
            fitting = every if len(every) == 1 else [p for p in every if int(p[1] or 1) > 1]
            if len(fitting) != 1:
                raise Refusal(
                    f"It is not clear which dice “{self.text[phrase.start : phrase.end]}” is for. "
                    f"Write {phrase.meaning} straight after them, as in 4d6{phrase.meaning}+1d4."
                )
            end = fitting[0].end()
            dice = parse(dice.text[:end] + phrase.meaning + dice.text[end:])
        return dice

    def _aim(self, dice: Expression) -> None:
        """Find the target. A number goes first, for `vs poison vs 12` where poison is a counter."""
        if self._comment[1:2].isdigit() and self.after:  # "room #3 vs 9" has no comment
            self._left += self._comment
        for phrase in self._found("bound"):
            kind, number = phrase.meaning.split()
            target = Target("vs" if kind == "vs" else "under", int(number))
            self._set_target(target, phrase.start, phrase.end)
        signs = [Phrase(*m.span(), m[0]) for m in _COMPARISON.finditer(self._left)][:MAX_PHRASES]
        marks = [(mark, False) for mark in (*signs, *_aims(self._left))]
        marks += [(mark, True) for mark in self._found("number_target")]
        numbered = [(not self._from(m.end).lstrip()[:1].isdigit(), only, m) for m, only in marks]
        for _, only_number, mark in sorted(numbered):
            if not only_number:
                self._refuse_two_targets(mark)
        for _, only_number, mark in sorted(numbered):
            is_bare_number = self._from(mark.end).strip().isdigit()
            if self._left[mark.start] != TAKEN and (is_bare_number or not self._target):
                self._read_target(mark, only_number, dice)
        if self._comment:
            cut = len(self.text) - len(self._comment)
            self._left, self._comment = self._left[:cut], self._left[cut:] or self._comment

    def _refuse_two_targets(self, mark: Phrase) -> None:
        aim = self._from(mark.end).lstrip()
        two = _NAME_THEN_NUMBER.match(aim)
        if two and (found := opening_expression(aim, self._names)) and found.sources:
            raise Refusal(
                f"“{self.text[mark.start : mark.end]} {two[0][:40]}” gives two targets: "
                f"{found.sources[0]}, and {two[1]}. "
                "Write only the number to reach, or only the name."
            )

    def _read_target(self, mark: Phrase, only_number: bool, dice: Expression) -> None:
        said = self.text[mark.start : mark.end].lower()
        sign = {"≥": ">=", "≤": "<="}.get(mark.meaning, mark.meaning)
        aim = self._from(mark.end).lstrip(": ")
        start = mark.end + len(self._from(mark.end)) - len(aim)
        if only_number and not re.match(r"[-−+]?[0-9]", aim):
            return
        aim = re.sub(r"^([0-9]+)[%+)](?![^\s,])", r"\1,", aim)  # as in "under 45%" and "vs 7+"
        names = self._names.with_whole_scores() if "<" in sign else self._names
        found = opening_expression(aim, names)
        rest = aim[found.end :].lstrip(",:; ") if found else aim
        follows = self._follows_the_roll(mark.start)
        is_amid_words = not follows and rest and not COMMENT.match(rest)
        if sign != ">=" and said[0].isalpha() and is_amid_words:
            return  # "hide under 3 blankets"
        if (span := _RANGE.match(aim)) and int(span[1]) < int(span[2]):
            raise Refusal(
                f"“{span[0]}” is a range, and a target is one number. Try {dice.text} vs {span[1]}."
            )
        if found is None:
            if _MEANT_AS_A_SUM.match(aim) or (follows and not said[0].isalpha()):
                refuse_expression(aim or self.text, self._names)
            return  # "vs the dragon"
        if rest.startswith(("+", "*")) and aim[found.end] != ",":
            refuse_expression(aim, self._names)
        end = start + found.end
        end += self._left[end : end + 1] in ("%", "+")
        self._sources += found.sources
        kind: Literal["vs", "under"] = "under" if "<" in sign else "vs"
        if any(pools(found.expression.term)):
            if sign in ("<", ">") or (kind == "vs" and not said[0].isalpha()):
                raise Refusal(f"“{said}” takes a number. Try {dice.text} {kind} {aim[:20]}.")
            target = Target(kind, 0, found.expression)
            end = self._read_challenges(found.expression, end) if kind == "vs" else end
        else:
            number = int(bounds(found.expression.term)[0])
            target = Target(kind, number + {">": 1, "<": -1}.get(sign, 0))
            if said == "against" and [pool.sides for pool in pools(dice.term)] == [100]:
                raise Refusal(
                    f"“against” could mean either way on a d100. Write {dice.text} under {number} "
                    f"to roll low, or {dice.text} vs {number} to roll high."
                )
        self._set_target(target, mark.start, end)

    def _set_target(self, target: Target, start: int, end: int) -> None:
        if self._target:
            said = self.text[start:end]
            raise Refusal(f"“{said}” is a second target, after {self._target}. Keep one of them.")
        self._target, self._aimed_at = target, start
        self._take(start, end, "amount")

    def _read_challenges(self, first: Expression, end: int) -> int:
        self._challenges = [first]
        while len(self._challenges) < MAX_CHALLENGES and (die := _CHALLENGE.match(self._left, end)):
            if not (found := opening_expression(die[1], self._names)):
                refuse_expression(die[1], self._names)
            self._challenges.append(found.expression)
            self._sources += found.sources
            end = die.end()
        return end

    def _summed(self, dice: Expression) -> Expression:
        """The dice with each `plus 2` or `+2` that is plainly added to them."""
        signs = (Phrase(*m.span(), m[0].replace("−", "-")) for m in _SIGN.finditer(self._left))
        marks = [*islice(signs, MAX_PHRASES), *self._found("sum"), *self._found("whole")]
        for mark in sorted(marks):
            if self._left[mark.start] == TAKEN:
                continue
            sign, amount, end = mark.meaning[0], mark.meaning[1:], mark.end
            if not amount:
                amount, end = self._amount(mark, dice)
            if amount:
                is_whole = sign in "*/" and re.search(r"[-+]", dice.text)
                dice = parse((f"({dice.text})" if is_whole else dice.text) + sign + amount)
                self._take(mark.start, end, "amount")
        return dice

    def _amount(self, mark: Phrase, dice: Expression) -> tuple[str, int]:
        """The amount after a sign, and where it ends. It is empty if the sign is only a word."""
        text, said = self._from(mark.end), self.text[mark.start : mark.end]
        follows = self._follows_the_roll(mark.start)
        if number := phrase_at("number", text, 0):
            text = number.meaning.rjust(number.end) + text[number.end :]
        found = opening_expression(re.sub(r"^([^(]*?)\)", r"\1,", text), self._names)
        if found is None:
            is_joined = said == "+" and text[:1].strip()
            if is_joined or (follows and said.lower().split()[-1] in word_list("summing")):
                refuse_expression(dice.text + mark.meaning + text, self._names)
            return "", 0
        amount, end = found.expression.text, mark.end + found.end
        next_word = "".join(text[found.end :].lower().split()[:1]).strip(",;)")
        stands_alone = not next_word or next_word in word_list("reason")
        is_aim = self._aimed_at < mark.start or any(_aims(self._left[: mark.start]))
        is_a_count = mark.meaning == "*" and any(pool.cuts for pool in pools(dice.term))
        if is_a_count or (is_aim and self.dice.end < mark.start) or not (follows or stands_alone):
            if not (is_a_count or said in "+-−"):
                return "", 0
            self._refuse_word(
                self.text[mark.start : end],
                f"To count it, write {dice.text}{mark.meaning}{amount}"
                + (f", or {dice.text} {amount} times" if is_a_count else ""),
            )
        self._sources += found.sources
        return amount, end

    def _with_advantage(self, dice: Expression, said: set[str]) -> Expression:
        """Two d20 for one, of which the better or the worse counts. The two words cancel."""
        if said and not _ONE_D20.search(dice.text):
            raise Refusal(
                "Advantage and disadvantage need a single d20. "
                "With other dice, keep some: 3d6kh2, 3d6kl2."
            )
        if len(said) != 1:
            return dice
        low_is_good = self._target is not None and self._target.kind == "under"
        two = "2d20kl1" if ("adv" in said) == low_is_good else "2d20kh1"
        return parse(_ONE_D20.sub(two, dice.text, count=1))

    def _refuse_doubts(self, dice: Expression) -> None:
        """Dice or a modifier in a label would look as if they had counted."""
        words = self._left.replace(TAKEN, " ")
        for word in re.split(r"[\s+*/,;:&=\[]+|(?<!\w)-|-(?=[0-9]+d)", words):
            if starts_with_dice(word):
                drop = ", write dl1 to drop a die" if word.lower() == "d1" else ""
                raise Refusal(
                    f"“{word[:30]}” would not be rolled. Put + or a comma before it{drop}, "
                    "or start the label with #."
                )
        has_handful = any(pool.count > 1 for pool in pools(dice.term))
        for phrase in (*self._found("doubt"), *(self._found("pool_doubt") if has_handful else ())):
            self._refuse_word(self.text[phrase.start : phrase.end], phrase.meaning)
        if stray := _STRAY_NOTATION.search(words):
            advice = "Put it straight after the dice, or say how often, as in 4d6kh3 6 times"
            is_a_target = stray[0].endswith("+")
            self._refuse_word(stray[0], f"Try vs {stray[0][:-1]}" if is_a_target else advice)
        is_percentile = not self._target and [pool.sides for pool in pools(dice.term)] == [100]
        if is_percentile and (chance := re.search(r"\b([0-9]+)%", words)):
            self._refuse_word(chance[0], f"Try {dice.text} under {chance[1]}")
        if self.before.endswith(("+", "*", "/")):
            self._refuse_word(self.before[-40:], f"Start with the dice, as in {dice.text}+2")
        if number := re.fullmatch(r"([0-9]+)%?", self.after):
            advice = f"Write {dice.text}+{number[1]}, or vs {number[1]}, or under {number[1]}"
            self._refuse_word(number[0], advice)

    def _refuse_word(self, word: str, advice: str) -> NoReturn:
        raise Refusal(
            f"“{word.strip()[:40]}” would not count in the roll. {advice}. "
            "If it is only a label, put # before it."
        )

    def _label(self) -> str:
        lead = self._left[: self.dice.start]
        while (last := lead.split()[-1:]) and last[0].lower() in word_list("filler"):
            lead = lead.rstrip()[: -len(last[0])]
        text = blanked(self._left, len(lead), self.dice.start)
        text += self._comment
        pieces = []
        for piece in re.finditer(rf"[^{TAKEN}\s](?:[^{TAKEN}]*[^{TAKEN}\s])?", text):
            words = re.sub(r"^[,:;)]*\s*(?:(?:#|//|[-–—]\s)\s*)?", "", piece[0])
            if piece.end() < len(text.rstrip()):  # it leads up to something that was read
                words = words.rstrip(",:;(-–—= ")
            if not word_list("filler").issuperset(words.lower().split()):
                pieces.append(words)
                self.roles.append((*piece.span(), "label"))
        return " ".join(pieces)
