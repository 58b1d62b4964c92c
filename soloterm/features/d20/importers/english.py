"""Reads the English of an action, for monsters, spells and items in every format.

It goes a sentence at a time. A sentence that is not wholly understood goes into the action's
`unplayed` words, which the player is shown. A sentence with a proviso that the rules cannot check
is never played as if it had none.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from soloterm.features.d20.importers.outcomes import (
    AMOUNT,
    DAMAGE,
    SUBJECT,
    TYPE,
    damage_in,
    dice_of,
    read_outcome,
    rounds_in,
)
from soloterm.features.d20.shapes import ANY_NUMBER, Action, Effect, Save

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {word: number for number, word in enumerate(_WORDS, 1)}
NUMBER = f"(?:{'|'.join(NUMBERS)})"
_LONGEST_SENTENCE = 700
_SCORE = r"(?P<score>str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_ATTACK = _pattern(
    r"(?P<kind>(?:melee|ranged)(?: or (?:melee|ranged))?) (?P<spell>spell |weapon )?"
    r"attack(?: roll| weapon)? ?[:.]? ?(?P<bonus>[-+] ?[0-9]{1,2})(?: to hit)?(?P<aim>.{0,200}?)"
    rf"(?:\bhit ?: ?|(?<=\.) hit (?=[0-9])|(?<=\.) (?={AMOUNT} {TYPE})(?!.{{0,200}}\bhit ?:))"
)
_SHORT_ATTACK = _pattern(
    r"(?P<kind>)(?P<spell>)(?P<bonus>[-+][0-9]{1,2}) to hit(?P<aim>.{0,60}?)[,.] (?:hit: ?)?"
    rf"(?={AMOUNT} (?:{TYPE}|damage))"
)
_USUAL_AIM = _pattern(
    r"\b(?:reach|ranged?|or|and|one (?:target|creature)|in the swarm's space|ft|feet)\b|[0-9/,.;]"
)
_OTHER_DAMAGE = _pattern(
    rf"(?P<other>(?: in melee)?,? (?:or )?{AMOUNT} {TYPE} damage (?:if|when|while|with|in|at) .*?)"
    rf"(?=, plus {AMOUNT}|, and (?:the|if)|$)"
)
_WEAKENED = _pattern(
    rf",? or (?P<amount>{AMOUNT}) {TYPE} damage if the \w+ "
    r"(?:has half of its hit points or fewer|is bloodied)"
)
_OTHER_THAN = _pattern(
    r"if the target is a creature other than an? (\w+)(?: or (?:an? )?(\w+))?, (?=it must succeed)"
)
_IF_A_CREATURE = _pattern(r"if (?:the|its) target is a creature, ")
_USUALLY_SO = _pattern(
    r"if (?:the|its) target (?:is (?:an? )?(?:(?:medium|large|huge) or smaller(?: creature)?"
    r"|humanoid|non-undead creature|creature (?:other than|that isn't) [^,]+)"
    r"|can (?:see|hear) [^,]+), "
)
_SAVE = _pattern(
    r"(?P<who>.*?)\b(?:must (?:also |then |each )?(?:succeed on|make(?: on)?)|makes|to make) "
    rf"(?:an? )?(?:DC (?P<dc>[0-9]{{1,2}}) )?{_SCORE} sav(?:ing throws?|e)"
    r"(?: against (?:this magic|the spell|poison|disease))?(?P<rest>.*)"
)
_NEW_SAVE = _pattern(rf"{_SCORE} saving throw ?: ?DC (?P<dc>[0-9]{{1,2}}),? ?(?P<who>.*)")
_HALF = r",? (?:or|and) half (?:as much|that)(?: damage)? on a (?:successful (?:one|save)|success)"
_ON_A_FAILURE = (
    _pattern(rf"(?P<result>.+?) on a fail(?:ed save|ure)(?P<half>{_HALF})?"),
    _pattern(
        r"(?:on a fail(?:ed save|ure),|(?:first )?failure ?:"
        r"|if it fails(?: the sav\w+(?: throw)?)?,)"
        rf" (?P<result>.+?)(?P<half>{_HALF})?"
    ),
)
_ON_A_SUCCESS = _pattern(
    r"(?:success ?:|on a success(?:ful save)?,|if the saving throw is successful,) "
    rf"(?:{SUBJECT} takes )?(?:only )?half (?:as much |the )?(?:{TYPE} )?damage(?: only)?"
    r"(?P<rest>.*)"
)
_NOTHING_ELSE = _pattern(r"(?:,? and (?:isn't|is not|suffers no)[a-z ]*)?")
_REPEATS = _pattern(
    rf"(?:{SUBJECT} )?(?:can (?:also )?repeat|repeats) the sav(?:e|ing throw) "
    r"at the end of each of its turns, ending the (?:effect|spell|\w+ condition)(?: on itself)? "
    r"(?:on a success|with a successful save)"
    rf"|at the end of each of its turns, {SUBJECT} (?:can make an?(?:other)? \w+ saving throw"
    r"|repeats the save, ending the (?:effect|spell) on itself on a success)"
)
_AND_REPEATS = _pattern(r",? and (?=(?:it )?repeats the save at the end of each)")
_ENDS_ON_A_SUCCESS = _pattern(
    r"on a success(?:ful save)?, the (?:spell|effect) ends(?: on \w+ \w+)?"
)
_RESTRAINED_TOO = _pattern(
    rf"(?:until th(?:is|e) grapple ends|while grappled), {SUBJECT} (?:is restrained"
    r"|has the restrained condition)(?P<rest>.*)"
)
_THEN_IMMUNE = _pattern(
    r"if a (?:creature|target)'s saving throw is successful or the effect ends for it, "
    r"the \w+ is immune to .{1,60} for the next 24 hours"
)
_BREAKS_FREE = _pattern(r"action\b.{0,60}\bDC ([0-9]{1,2}) strength check")
_WAKES = _pattern(r"(?:ends|wakes up)\b.{0,30} if (?:it|the \w+) takes (?:any )?damage")
_SPELL_ATTACK = _pattern(
    r"(?:when you cast the spell, |you can (?:use your action to |immediately )?)*make (?:a|one) "
    r"(?P<kind>melee|ranged) spell attack(?: (?:against|for|with) [^,]*)?"
)
_HEALS = _pattern(
    rf"(?P<who>.*?)\b(?:regains?|gains?) (?:(?:a number of )?hit points equal to (?P<a>{AMOUNT})"
    rf"|(?P<b>{AMOUNT}) (?P<temporary>temporary )?hit points)"
    r"(?: for the duration| when you drink this potion)?(?P<rest>.*)"
)
_NO_EFFECT_ON = _pattern(
    r"th(?:is|e) spell has no effect on (undead|constructs) (?:or|and) (undead|constructs)"
)
_IN_AN_AREA = _pattern(
    r"(?:when(?:ever)? an?|any|each|an?) creature\b.*\b(?:enters|(?:starts|ends|start of) its turn)"
)
_A_PROVISO = _pattern(
    r"\b(?:if|when|whenever|while|until|unless|otherwise|before|after|each time|as an? "
    r"|at the (?:start|end)|enters?|moves|(?:starts|ends) its turn|that (?:touches|hits))\b"
)
_AT_ONCE = _pattern(r"when (?:the \w+ appears|you cast th\w+ spell|it appears)|as you [^,]*,")
_MANY = _pattern(
    r"\b(?:each|every|all|any)\b[^,.]{0,30}\b(?:creatures?|targets?|humanoids?|enem(?:y|ies))\b"
    r"|\bcreatures (?:of your choice|in|within)\b|\ba creature in (?:the|that) area"
)
_HELPLESS = r"prone|grappled|charmed|frightened|restrained|incapacitated"
_ALREADY_SO = _pattern(
    rf"\b(?:one|an?|each) (?:(?:{_HELPLESS}) (?:creature|target)"
    rf"|[^.]{{0,30}}(?:creature|target)\b[^.]{{0,45}}\b(?:{_HELPLESS})\b[^.]*)"
)
_A_FEW = _pattern(
    rf"\b(?:up to|choose|one or|or) ({NUMBER}) (?:\w+ )?(?:creatures|targets|humanoids)"
)
_RULE_WORDS = _pattern(
    r"[0-9]d[0-9]|\b(?:damage|sav(?:e|ing)|advantage|disadvantage|hit points?|DC|AC|checks?|speed"
    r"|can't|must|if|unless|until|only|immune|action|teleports?|moves?|fl(?:y|ies)|difficult"
    r"|obscured|\w*grappl\w+|charmed|frightened|prone|restrained|incapacitated|duration|lasts"
    r"|willing|unaffected|affected|dies|two|three|four|five|six)\b"
)
_A_HEADING = re.compile(r"[A-Z0-9][\w']*(?: [A-Z][\w']*){0,2}")
_LONGEST_OPENING = 7
"""A roll that first comes after more sentences than this is for some special case."""


def sentences(text: str) -> list[str]:
    """Each sentence, without its full stop."""
    found = re.split(r"(?<=[.!]) (?=[A-Z0-9])|\n", text)
    return [each for sentence in found if (each := sentence.strip().rstrip(". "))]


def read_action(name: str, text: str, *, of_a_spell: bool = False) -> Action:
    """The action that the words describe. If none of it can be played, all of it is unplayed."""
    reader = _Reader(Action(name, text), of_a_spell)
    reader.read(text)
    if not reader.action.is_played:
        return Action(name, text, unplayed=text)
    return replace(reader.action, unplayed=" ".join(f"{each}." for each in reader.unplayed))


class _Reader:
    """Each `_read_` method plays what it can of a sentence, and is true if that was all of it.

    It returns None for a sentence that is not of its kind.
    """

    def __init__(self, action: Action, of_a_spell: bool) -> None:
        self.action, self.of_a_spell = action, of_a_spell
        self.unplayed: list[str] = []
        self.earlier = ""
        """The sentences before anything is played, which often say who the targets are."""
        self.is_stopped = False
        """Set where the text turns to a second save or a special case, to play no more of it."""
        self.has_failure = self.is_under_a_proviso = self.was_a_label = False

    def read(self, text: str) -> None:
        text = text.replace("\n", " ", 1) if _ATTACK.match(text.replace("\n", " ", 1)) else text
        if found := _ATTACK.match(text) or _SHORT_ATTACK.match(text):
            text = self._after_the_attack(found, text[found.end() :])
        for sentence in sentences(text):
            was_playing = self.action.is_played
            is_read = None
            if not self.is_stopped and len(sentence) < _LONGEST_SENTENCE:
                is_read = self._read_sentence(sentence)
            self.is_stopped |= is_read is None and bool(_A_HEADING.fullmatch(sentence))
            if is_read is None and not was_playing:
                self.is_stopped |= self.earlier.count(".") >= _LONGEST_OPENING
                self.earlier += f" {sentence}."
                is_read = not _RULE_WORDS.search(sentence)
            self.was_a_label = self.has_failure and sentence.startswith("Failure:")
            if not is_read:
                self.unplayed.append(sentence)

    def _change(self, **fields: object) -> None:
        self.action = replace(self.action, **fields)  # type: ignore[arg-type]

    def _change_save(self, **fields: object) -> None:
        assert self.action.save
        self._change(save=replace(self.action.save, **fields))  # type: ignore[arg-type]

    def _change_effects(self, change: Callable[[Effect], Effect]) -> bool:
        """Change the conditions that the save brings, other than prone. False if there are none."""
        effects = self.action.save.effects if self.action.save else ()
        if all(effect.name == "prone" for effect in effects):
            return False
        self._change_save(effects=tuple(e if e.name == "prone" else change(e) for e in effects))
        return True

    def _after_the_attack(self, found: re.Match[str], rest: str) -> str:
        """Play "Melee Weapon Attack: +4 to hit" and its damage, and return the words after that."""
        kind = found["kind"].lower() or ("ranged" if "range" in found["aim"].lower() else "melee")
        properties = ["spell"] * ((found["spell"] or "").lower() == "spell ")
        self._change(
            attack="ranged" if kind == "ranged" else "melee",
            bonus=int(found["bonus"].replace(" ", "")),
            properties=(*properties, *["thrown"] * (" or " in kind)),
        )
        self._read_needed_condition(found["aim"])
        if _USUAL_AIM.sub("", found["aim"]).strip():
            self.unplayed.append(f"The attack is {found['bonus']}{found['aim']}".rstrip(" ."))
        first = next(iter(sentences(rest)), "")
        if not (damage := DAMAGE.match(first)):
            return rest
        parts, after = damage_in(damage[0]), first[damage.end() :]
        weakened = _WEAKENED.match(after) if len(parts) == 1 else None
        if other := weakened or _OTHER_DAMAGE.match(after):
            if weakened:
                self._change(weakened=dice_of(weakened["amount"]))
            else:
                self.unplayed.append(f"The damage is {damage[0]}{other['other']}")
            after = after[other.end() :]
            if after.startswith(", plus ") and (more := DAMAGE.match(after, len(", plus "))):
                parts, after = parts + damage_in(more[0]), after[more.end() :]
        if joint := re.match(r",? and ", after):
            after = after[joint.end() :]
            after = after[0].upper() + after[1:] if after else ""
        elif after:
            self.unplayed.append(first)
            is_sure = len(parts) == 1 or after.startswith((",", " plus"))
            parts, after = parts if is_sure else parts[:-1], ""
        self._change(damage=tuple(parts))
        return f"{after}\n{rest.strip()[len(first) :].lstrip('. ')}"

    def _read_sentence(self, sentence: str) -> bool | None:
        is_whole = True
        if not self.action.save and (found := _OTHER_THAN.match(sentence)):
            is_read = self._read_sentence(sentence[found.end() :])
            if self.action.save:
                self._change_save(never=tuple(kind.lower() for kind in found.groups() if kind))
            return is_read
        if found := _IF_A_CREATURE.match(sentence) or _USUALLY_SO.match(sentence):
            is_whole, sentence = found.re is _IF_A_CREATURE, sentence[found.end() :]
        if re.fullmatch(r"(?i)(?:it|the target) is subjected to the following effect", sentence):
            return is_whole
        if "following effect" in sentence and self.action.attack:
            self.is_stopped = True
            return False
        readers = (self._read_follow_up, self._read_result, self._read_save, self._read_hit)
        for read in (*readers, self._read_healing):
            if (is_read := read(sentence)) is not None:
                return is_read and is_whole
        self.is_under_a_proviso |= self.action.is_played and bool(_A_PROVISO.match(sentence))
        return None

    def _read_follow_up(self, sentence: str) -> bool | None:
        """Read a sentence that adds to what is already played."""
        save = self.action.save
        if _REPEATS.fullmatch(sentence):
            return self._change_effects(lambda effect: replace(effect, save_ends=True))
        if _ENDS_ON_A_SUCCESS.fullmatch(sentence):
            return bool(save and any(effect.save_ends for effect in save.effects))
        if re.fullmatch(r"After [0-9]+ \w+, it succeeds automatically", sentence):
            return self._change_effects(lambda effect: replace(effect, rounds=rounds_in(sentence)))
        if _THEN_IMMUNE.fullmatch(sentence) and self.action.targets == ANY_NUMBER:
            self._change(uses=1)  # after one use, nobody in the area can be affected again
            return True
        if _WAKES.search(sentence) and save and "unconscious" in {e.name for e in save.effects}:
            self._change_effects(lambda effect: replace(effect, damage_ends=True))
            return False
        if found := _BREAKS_FREE.search(sentence):
            effects = save.effects if save else self.action.effects
            dc = int(found[1])
            freed = (replace(e, escape_dc=dc) if e.name == "restrained" else e for e in effects)
            (self._change_save if save else self._change)(effects=tuple(freed))
            return False
        if found := _NO_EFFECT_ON.fullmatch(sentence):
            self._change(never=tuple(kind.lower().removesuffix("s") for kind in found.groups()))
            return True
        if found := _RESTRAINED_TOO.fullmatch(sentence):
            effects = save.effects if save else self.action.effects
            held = [replace(e, name="restrained") for e in effects if e.name == "grappled"]
            (self._change_save if save else self._change)(effects=(*effects, *held))
            return bool(held) and not found["rest"]
        return None

    def _read_save(self, sentence: str) -> bool | None:
        found = _NEW_SAVE.fullmatch(sentence) or _SAVE.fullmatch(sentence)
        if not found:
            return None
        who, is_new = found["who"], found.re is _NEW_SAVE
        is_lasting = self.of_a_spell and bool(_IN_AN_AREA.match(who))
        has_a_proviso = not is_new and _A_PROVISO.search(_AT_ONCE.sub("", who)) and not is_lasting
        has_a_proviso = has_a_proviso or (not is_new and found["rest"].startswith(" at the "))
        is_the_users = re.search(r"(?i)\b(?:you|attacker) $", who) or self.action.heal
        has_no_dc = not (found["dc"] or self.of_a_spell)
        if (
            self.action.save
            or has_a_proviso
            or is_the_users
            or has_no_dc
            or self.is_under_a_proviso
        ):
            is_complete = self.has_failure and not is_new and found["rest"].startswith(" or ")
            self.is_stopped = not is_complete  # otherwise its results follow, and look like ours
            self.is_under_a_proviso = True
            return False
        self._change(save=Save(found["score"].lower(), int(found["dc"]) if found["dc"] else None))
        is_whole = (bool(self.action.attack) or self._read_targets(who)) and not is_lasting
        is_whole &= not _RULE_WORDS.search(_A_FEW.sub("", who))
        rest = "" if is_new else found["rest"]
        if rest.startswith(" or "):
            return self._read_failure(rest.removeprefix(" or ")) and is_whole
        return (not rest or bool(self._read_result(rest.lstrip(", ")))) and is_whole

    def _read_targets(self, who: str) -> bool:
        """Work out how many targets there are. False if they must meet some further condition."""
        words = " ".join([*sentences(self.earlier)[-3:], who])
        if not who.startswith("one creature") and (few := _A_FEW.search(words)):
            self._change(targets=NUMBERS[few[1].lower()])
            self._was_the_count(few[0])
        elif _MANY.search(who) or _IN_AN_AREA.match(who):
            self._change(targets=ANY_NUMBER)
        self._read_needed_condition(words)
        if only := re.search(r"(?i)\b(?:one|a|each) (humanoid|beast)\b(?! (?:or|and)|,)", words):
            self._change(only=(only[1].lower(),))
        if re.search(r"(?i)non-undead", who):
            self._change(never=("undead",))
        limits = r"\b(?:isn't|other than|living|grappled|charmed|frightened|prone|has|holding)\b"
        return not re.search(rf"(?i){limits}|\bor smaller|humanoid (?:or|and)|unwilling", who)

    def _read_needed_condition(self, words: str) -> None:
        """Read "one prone creature", or "a creature that is grappled by it"."""
        found = _ALREADY_SO.search(words)
        if found and not self.of_a_spell and not re.search(r"\bnot\b|n't", found[0]):
            self._change(against=tuple(re.findall(_HELPLESS, found[0].lower())))

    def _was_the_count(self, words: str) -> None:
        """An earlier sentence is played after all, if these words were all that it ruled."""
        self.unplayed = [
            each for each in self.unplayed if _RULE_WORDS.search(each.replace(words, ""))
        ]

    def _read_result(self, sentence: str) -> bool | None:
        """Read what a failed or a successful save brings."""
        if not self.action.save:
            return None
        if found := _ON_A_SUCCESS.fullmatch(sentence):
            self._change_save(half=bool(self.action.save.damage))
            return self.action.save.half and bool(_NOTHING_ELSE.fullmatch(found["rest"]))
        if re.match(r"(?i)(?:second|subsequent) failure|failure (?:or|by)|success ?:", sentence):
            self.is_stopped = not sentence.lower().startswith("failure by")
            return False
        found = _ON_A_FAILURE[1].fullmatch(sentence) or _ON_A_FAILURE[0].fullmatch(sentence)
        is_labelled = re.match(r"(?i)(?:first )?failure ?:", sentence)
        if self.was_a_label and re.match(r"The target (?:has|is) ", sentence):
            return self._read_failure(sentence)
        if not found or self.has_failure or (self.is_under_a_proviso and not is_labelled):
            return None
        is_whole = self._read_failure(found["result"])
        self._change_save(half=bool(found["half"] and self.action.save.damage))
        return is_whole

    def _read_failure(self, result: str) -> bool:
        result, *repeats = _AND_REPEATS.split(result, maxsplit=1)
        outcome, self.has_failure = read_outcome(result), True
        save = self.action.save
        assert save
        self._change_save(
            damage=(*save.damage, *outcome.damage), effects=(*save.effects, *outcome.effects)
        )
        return all([outcome.is_whole, *map(self._read_follow_up, repeats)])

    def _read_hit(self, sentence: str) -> bool | None:
        """Read a spell's attack, or what any attack does on a hit."""
        found = _SPELL_ATTACK.fullmatch(sentence) if self.of_a_spell else None
        if found and not self.action.is_played:
            kind: Literal["melee", "ranged"] = "melee" if "melee" in found[0].lower() else "ranged"
            self._change(attack=kind, properties=("spell",))
            rays = re.search(rf"(?i)\b({NUMBER}) (?:\w+ )?(?:rays|beams|bolts)\b", self.earlier)
            if rays and "for each" in sentence:
                self._change(repeats=NUMBERS[rays[1].lower()], targets=NUMBERS[rays[1].lower()])
                self._was_the_count(rays[0])
            return True
        if not self.action.attack or self.action.save or self.is_under_a_proviso:
            return None
        if re.match(r"(?i)on a miss, .*\bhalf (?:as much|the)\b", sentence):
            self._change(half_on_miss=True)
            return False
        on_a_hit = re.match(r"(?i)on a hit, |hit: ", sentence)
        is_sure = re.match(rf"(?i){SUBJECT} (?:is|has|takes|falls)\b", sentence)
        if not (on_a_hit or (is_sure and not self.of_a_spell)):
            return None
        outcome = read_outcome(sentence[on_a_hit.end() :] if on_a_hit else sentence)
        self._change(
            damage=(*self.action.damage, *outcome.damage),
            effects=(*self.action.effects, *outcome.effects),
        )
        return outcome.is_whole

    def _read_healing(self, sentence: str) -> bool | None:
        found = None if self.action.is_played else _HEALS.fullmatch(sentence)
        if not found or _A_PROVISO.search(_AT_ONCE.sub("", found["who"]) + found["rest"]):
            return None
        who = found["who"].lower()
        is_for_another = re.search(r"\b(?:creatures?|targets?|ally|allies)\b", who)
        if not (is_for_another or re.search(r"\byou $|^the [\w -]+ $", who)) or "can " in who[-5:]:
            return None
        dice = dice_of(found["a"] or found["b"])
        self._change(aim="ally" if is_for_another else "self")
        self._change(**{"temp_hp" if found["temporary"] else "heal": dice})
        return self._read_targets(found["who"]) and not found["rest"]
