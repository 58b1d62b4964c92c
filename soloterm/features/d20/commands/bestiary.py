"""The monsters that /foe, /bestiary, /encounter and dungeons draw on under d20 fights."""

from collections.abc import Container
from dataclasses import replace
from functools import partial

from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.registry import rereading, topic
from soloterm.engine.reply import Item
from soloterm.features.d20 import bundled, models
from soloterm.features.d20.commands.dying import not_d20
from soloterm.features.d20.rules import challenge, harm, monsters, wording
from soloterm.features.d20.rules.kept import StatBlock
from soloterm.features.d20.shapes import Monster, Spell
from soloterm.rules import appearing
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Fight
from soloterm.rules.names import name_key, nearest, quoted
from soloterm.store.models.fights import Party
from soloterm.story.fights.commands.foes import OWN_BESTIARIES, OwnBestiary
from soloterm.story.party.views.party import stat_line

_STAND_INS = {
    "Barrow Wight": "Wight",
    "Boatman": "Commoner",
    "Cellar Ooze": "Gray Ooze",
    "Corpse Candle": "Will-o'-Wisp",
    "Crag Harpy": "Harpy",
    "Drover": "Commoner",
    "Feral Dog": "Mastiff",
    "Footsore Pilgrim": "Commoner",
    "Giant Leech": "Stirge",
    "Great Cat": "Lion",
    "Lake Serpent": "Giant Constrictor Snake",
    "Marsh Adder": "Poisonous Snake",
    "Nomad Rider": "Tribal Warrior",
    "Reed Stalker": "Lizardfolk",
    "Road Warden": "Guard",
    "Sellsword": "Thug",
    "Stone Sentinel": "Animated Armor",
    "Strangler Vine": "Awakened Tree",
    "Tomb Robber": "Bandit",
    "Trapper": "Scout",
    "Wandering Pedlar": "Commoner",
    "Wild Boar": "Boar",
    "Woolly Mammoth": "Mammoth",
    "Young Dragon": "Young Green Dragon",
}
"""The monster whose figures play each creature that soloterm's own tables name."""
_STOOD_IN_FOR = {name_key(name): name for name in _STAND_INS}
_FIERCE_BEASTS = ("Giant ", "Dire ", "Swarm ")


def _may_be_met(monster: Monster) -> bool:
    """Whether it is a foe to roll, and no pack animal, fish, angel or shapechanger's disguise."""
    is_bundled = name_key(monster.name) in bundled.every(Monster)
    is_tame = monster.type == "beast" and not (
        is_bundled or monster.name.startswith(_FIERCE_BEASTS)
    )
    only_swims = "swim" in monster.speed and monster.speed.startswith(("0", "swim", "walk 0"))
    is_a_form = monster.name.endswith(" Form") and "Hybrid" not in monster.name
    is_kind = monster.alignment.endswith(" good") and "non" not in monster.alignment
    return monster.cr != "0" and not (is_tame or only_swims or is_a_form or is_kind)


def _entry(monster: Monster) -> Item:
    text = "\n\n".join(filter(None, [*wording.stat_block(monster), monster.credit]))
    note = f"CR {monster.cr} {monster.type}"
    return Item(monster.name, note, text, f"/foe {quoted(monster.name)} ")


@LOOKUPS.add
def _monsters_to_look_up(play: Play) -> list[Findable]:
    def written_out(name: str) -> Item:
        monster = models.find(play.db, Monster, name, keep_copy=False)
        assert monster
        return _entry(monster)

    return [Findable(n, partial(written_out, n), "add") for n in models.names(play.db, Monster)]


class D20Bestiary(OwnBestiary):
    def __init__(self, play: Play) -> None:
        self._db = play.db

    def _levels(self) -> tuple[int, ...]:
        heroes = (hero for hero in Party.of(self._db).living if hero.status == "up")
        return tuple(sorted(hero.number("level", 1) for hero in heroes))

    def names(self) -> list[str]:
        return models.names(self._db, Monster)

    def has(self, name: str) -> bool:
        return name_key(name) in _STOOD_IN_FOR or bool(
            models.find(self._db, Monster, name, keep_copy=False)
        )

    def sheet(self, name: str) -> Sheet | None:
        monster, ours = models.find(self._db, Monster, name), _STOOD_IN_FOR.get(name_key(name))
        if monster is None and ours:
            monster = models.find(self._db, Monster, _STAND_INS[ours])
        if monster is None:
            return None
        spells = (models.find(self._db, Spell, each) for each in monsters.spell_names(monster))
        sheet = monsters.sheet_of(monster, filter(None, spells))
        return replace(sheet, name=ours) if ours else sheet

    def without_figures(self, name: str) -> str:
        names, words = self.names(), f" {name_key(name)} "
        inside = [each for each in names if f" {name_key(each)} " in words]
        if not inside and (near := nearest(name, names, 80)):
            return f"No book here has “{name}”. Did you mean {near}?"
        model = quoted(max(inside, key=len, default="Ogre").lower())
        return (
            f"No book here has “{name}”. Add like:{model} to borrow a monster's figures, or give "
            "its own with hp: ac: bonus: damage:, or /paste its stat block."
        )

    def hp_dice(self, sheet: Sheet) -> str:
        monster = sheet.state[StatBlock].monster
        return monster.hp_dice if monster else ""

    def monsters(self) -> list[appearing.Monster]:
        levels = self._levels() or (1, 1, 1, 1)
        return [
            appearing.Monster(
                each.name,
                max(1, round(2 * monsters.challenge_of(each))),
                fits=challenge.fits(monsters.xp_of(each), levels),
            )
            for each in models.every(self._db, Monster)
            if _may_be_met(each)
        ]

    def entries(self) -> list[Item]:
        return list(map(_entry, models.every(self._db, Monster)))

    def introduce(self, fight: Fight, sheet: Sheet, typed: Container[str]) -> list[str] | None:
        monster = sheet.state[StatBlock].monster
        if monster is None:
            return None
        always = ("ac", "cr", "style", *harm.DEFENCES)
        figures = stat_line({k: v for k, v in sheet.stats.items() if k in always or k in typed})
        played_as = f"as {monster.name} · " * (monster.name != sheet.name)
        lines = [played_as + figures, *wording.abilities(monster, with_traits=False)]
        left = [t for t in monster.traits if not monsters.is_played(t) and not t.when]
        if others := [trait.name for trait in monster.traits if trait not in left]:
            lines.append(f"Traits: {', '.join(others)}")
        lines += [f"Yours to rule, {trait.name}: {trait.text}" for trait in left]
        names = monsters.spell_names(monster)
        if unknown := [n for n in names if not models.find(self._db, Spell, n, keep_copy=False)]:
            lines.append(
                f"Note: it cannot cast these until you /import them: {', '.join(unknown)}."
            )
        if monster.missing:
            lines.append(f"Note: its stat block lacks {', '.join(monster.missing)}.")
        return lines

    def remarks(self, fight: Fight) -> list[str]:
        foes, levels = fight.standing(hero=False), self._levels()
        xps = [xp for foe in foes if (xp := monsters.foe_xp(foe.sheet)) is not None]
        if not (foes and levels) or len(xps) < len(foes):
            return []
        return [f"For this party, the fight is {challenge.rating(xps, levels)} ({sum(xps):,} XP)."]


@OWN_BESTIARIES.add
def _under_d20_fights(play: Play) -> OwnBestiary | None:
    return None if not_d20(play) else D20Bestiary(play)


@rereading("fight")
def _surprise_or_an_unknown_foe(play: Play, words: str) -> str | None:
    """`/fight beholder` is told how to give the foe its figures, as `/foe beholder` is."""
    if not words or not_d20(play):
        return None
    if words.lower().startswith(("surprise", "ambush")):
        raise Refusal(
            "Before /fight, say who is surprised: /condition foes surprised, or /condition all "
            "surprised for the heroes."
        )
    return f"/foe {words}"


@topic("monsters")
def _monsters(_: Play) -> str:
    """Monsters in a d20 fight: their actions, tactics and traits."""
    return """\
/foe ogre brings in an ogre with its listed HP and its actions, and says how hard the fight is for \
your party. /bestiary shows each stat block, and /import adds more.

| /foe wolf count:3 hp:roll   adds three, and rolls their HP
| /foe Grix like:goblin       your own foe, with a monster's figures
| /foe g1 ac:17 immune:fire   changes one; so do bonus: and damage:
| /attack b by:g1 with:bow    one of its attacks
| /attack b two-handed        with a spear or a longsword
| /act fire breath b,m        uses an action on these targets
| /act                        lists what it can do

A foe that is in no book needs like:, or hp: ac: bonus: and damage:. If you give only its HP, \
the Combat pane says which figures are guessed until you give them.

On its turn, a foe rolls a tactic for its fighting style, and the tactic decides which of its \
actions it uses. Ctrl+T plays those actions one by one. A breath or a blast is first offered \
against two heroes. The other offers aim it at everyone, or at only one.

soloterm applies recharge, regeneration, legendary actions, Legendary Resistance, Parry and \
Shield for you, and traits such as Pack Tactics, Magic Resistance and Undead Fortitude. Any rule \
that it cannot apply is shown when it matters, after the words “Yours to rule”.

/encounter and dungeons choose foes that make an easy, medium or hard fight for the heroes who are \
up."""
