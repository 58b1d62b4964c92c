"""What the tracker asks of a fight system. Only `attack` has no default."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, Protocol

from soloterm.rules import tactics
from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.text import percent

PLAY_ON = "then:play"
"""The option by which a line goes on to the player's next choice."""


_SIXTHS_OF_LEVEL = {
    **dict.fromkeys(("fighter", "fightingman", "warrior", "paladin", "ranger", "barbarian"), 6),
    **dict.fromkeys(("dwarf", "elf", "halfling"), 6),
    **dict.fromkeys(("cleric", "thief", "priest", "druid", "rogue"), 4),
    **dict.fromkeys(("magicuser", "mu", "mage", "wizard", "illusionist"), 3),
}


CLASSES = (*_SIXTHS_OF_LEVEL, "magic-user", "bard", "monk", "sorcerer", "warlock", "assassin")
"""The words that give a hero a class when they follow the name."""


def armour_class(sheet: Sheet) -> int:
    """Descending AC, whichever way it was given."""
    return 19 - sheet.number("aac") if "aac" in sheet.stats else sheet.number("ac", 9)


def combat_bonus(unit: Combatant) -> int:
    """The sheet's own bonus, or else one from class and level, or a monster's Hit Dice."""
    sheet = unit.sheet
    if "bonus" in sheet.stats:
        return sheet.number("bonus")
    if not unit.hero and ("hd" in sheet.stats or "class" not in sheet.stats):
        return sheet.hit_dice
    calling = "".join(filter(str.isalpha, sheet.text("class").casefold()))
    return sheet.number("level", 1) * _SIXTHS_OF_LEVEL.get(calling, 0) // 6


class Suggestion(NamedTuple):
    """A line to offer the player."""

    line: str
    label: str


class HarmRules(Protocol):
    """Harm that does more than take HP off. `options` are the game's words for its kind."""

    def armour(self, fight: Fight, unit: Combatant, options: Collection[str]) -> int: ...

    def hurt(
        self,
        fight: Fight,
        unit: Combatant,
        amount: int,
        dice: Dice,
        report: Report,
        options: Collection[str] = (),
        armour: int | None = None,
    ) -> None: ...

    def heal(
        self, fight: Fight, unit: Combatant, amount: int, report: Report, options: Collection[str]
    ) -> None: ...


class FightSystem(Protocol):
    """One game's fights. The defaults are turns by initiative, and falling at 0 HP.

    The docstring of a subclass is the summary of its help page.
    """

    title: str = ""
    """What the player sees it called, if not by its value of the setting."""
    help: str = ""
    """Its help page, which ends with the tables in `help_tables`. With none, it has no page."""
    help_tables: tuple[str, ...] = ()
    stats: Mapping[str, Stat] = {}
    """Keys to check as they are typed. This holds under any rules, as a campaign can switch."""
    other_keys: tuple[str, ...] = ()
    """The keys that it reads beyond `stats` and `layout`. Any other is said to be only a note."""
    layout: SheetLayout | None = None
    """What it says of a sheet, such as which keys are scores. A game's own layout wins."""
    keeps: tuple[type, ...] = ()
    """The dataclasses that it keeps in the `state` of a sheet, a combatant or a fight."""
    marked_stats: tuple[str, ...] = ()
    """The stats that `health_marks` already shows."""
    unread_stats: tuple[str, ...] = ()
    """What the bestiary keeps for other rules, which is left out where a foe is introduced."""
    sample_hero: str = "hp:8"
    check_die: str = ""
    """The die that a score or a skill is added to, where a roll names no dice."""
    beast_caution: str = ""
    """What to say of a foe from the bestiary, if its figures are not this game's own."""
    sample_roll: str = "d20+3 vs 15"
    foe_keys: str = "hp: ac: style:"
    foe_family: str = "old-school"
    """The part of the bestiary that suits it."""
    health_unit: str = "HP"
    health_name: str = "HP"
    """What an export calls the number that a sheet keeps as `hp`."""
    judges_hits: bool = True
    """False leaves each hit to the player, so there is nothing to forecast."""
    forecast_assumes: str = (
        "Everyone attacks every turn: heroes the weakest foe, foes a hero at random."
    )
    forecast_ignores: str = "Nobody flees or heals, and conditions do nothing."
    forecast_turn_cost: int = 1
    """How much more work a turn is than under simple rules. A costly forecast has fewer runs."""
    options: Mapping[str, str] = {}
    """The words that can follow an attack's target, each with its meaning."""
    option_verbs: Mapping[str, str] = {}
    """The option that each of these verbs attacks with, such as `ranged` for `shoot`."""
    option_words: Mapping[str, str] = {}
    """The option that each of these other words chooses, such as `ranged` for `bow`."""
    harm_options: tuple[str, ...] = ()
    """Those of them that change what harm does, which /damage takes too."""
    kinds_open_reasons: bool = False
    """Whether a reason's first words name the kind of harm, as in `/damage g1 8 fire`."""
    logs_by_hand: bool = False
    """Whether plain rolls and changes to a hero's numbers go in the fight's log too."""
    move_meanings: Mapping[str, str] = {}
    """What a foe's move means under these rules, where the usual line would be wrong."""
    early_amendments: tuple[str, ...] = ()
    """The game's amendments that can follow an attack's target."""
    harm_rules: HarmRules | None = None
    """What /damage and /heal go through, if not plain HP."""
    falls_at_zero: bool = True
    """False lets someone with no HP left fight on."""
    sets_order: bool = False
    """Whether `between_turns` puts the combatants in order, so that `initiative` is not rolled."""
    chooses_next: bool = False
    """Whether /done can name who acts next, through `choose_next`."""
    has_turns: bool = True
    """False leaves the turn tracker unused, and the commands of a fight to another feature."""
    by_initiative: bool = True
    """False rolls none, and leaves the order to `due` and `end_turn`."""
    foes_act_alone: bool = True
    """Whether rounds go on with no hero up."""
    doubles_count: bool = False
    """Whether doubles on any 2d10 check are a critical or a fumble."""
    has_advantage: bool = False
    """Whether an attack can be rolled with advantage or disadvantage."""
    has_script: bool = False
    """Whether foes play their own turns through `run_script`, unless the player sets tactics."""
    script_faces: int = 0
    """How many of the script's last faces the Oracle pane draws."""
    has_levels: bool = False
    """Whether beaten foes count towards /share, and XP brings the offer of a new level."""
    any_attack_spends_the_turn: bool = False
    """Whether an attack made before one's turn is that turn's attack, and not an extra one."""
    tactics_help: str = ""
    """A section that it adds to /help tactics."""
    defeat_advice: str = ""
    defeat_offers: tuple[Suggestion, ...] = ()

    # Attacks

    @abstractmethod
    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        """Roll an attack, tell it, and deal its damage with `health.hurt`."""

    def chance(self, fight: Fight, attack: Attack) -> Fraction | None:
        """The exact chance to hit, for previews and offers."""
        return None

    def attack_note(self, fight: Fight, attack: Attack) -> str:
        """What else its preview says, such as what it would spend."""
        return ""

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        """Whether to offer an attack."""
        return not unit.attacked

    def attack_names(self, fight: Fight) -> list[str]:
        """The attacks that the combatants can choose among with `with:`, if they can."""
        return []

    def opening_offer(self, fight: Fight, unit: Combatant) -> Suggestion | None:
        """A line that both begins the next hero's turn and makes their usual choice."""
        return None

    def has_a_choice(self, fight: Fight, unit: Combatant) -> bool:
        """Whether a turn may call for more than a plain attack, and so is never played unasked."""
        return False

    def hindrance(self, unit: Combatant) -> str:
        """Why a foe makes no move in this turn, if it makes none."""
        return ""

    def is_an_attack(self, move: str) -> bool:
        """Whether a foe's move includes an attack."""
        return move in tactics.ATTACKS

    def plan_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        """An acting foe has its `intent`, which is the report's last line. Choose how it acts."""
        return

    def armour_class(self, sheet: Sheet) -> int | None:
        """The AC that an attack is rolled against, if there is one."""
        written = sheet.stats.get("ac", sheet.stats.get("aac"))
        return written if isinstance(written, int) else None

    def menace(self, unit: Combatant) -> int:
        """Foes that aim at the greatest threat pick the hero for whom this is highest."""
        return combat_bonus(unit)

    def exposure(self, unit: Combatant) -> int:
        """Of two heroes equally hurt, foes take the one for whom this is higher as the weaker."""
        return armour_class(unit.sheet)

    def play_turn(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Play the present turn with no player, for the forecast."""
        for unit in map(fight.__getitem__, fight.acting):
            if unit.up and not unit.attacked and (enemies := fight.standing(not unit.hero)):
                target = fight.weakest_foe() if unit.hero else dice.pick(enemies)
                self.attack(fight, Attack(unit, target), dice, report)

    def play_aftermath(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Settle what a forecast's fight leaves open, such as whether the fallen live."""
        return

    # Health

    def soak(self, sheet: Sheet, amount: int) -> int:
        """Spend what takes damage before HP do, and return how much it took."""
        return 0

    def can_fall(self, sheet: Sheet) -> bool:
        """Whether a hero's sheet has what harm comes off."""
        return sheet.max_hp is not None

    def foe_lacks(self, sheet: Sheet) -> str:
        """A warning for a foe whose sheet lacks something that these rules need."""
        return ""

    def harm_taken(self, sheet: Sheet) -> int:
        return sheet.lost

    def unharmed(self, sheet: Sheet) -> Sheet:
        """A foe's sheet with the stats that it had before any harm, for making another like it."""
        return sheet

    def unknown_keys(self, keys: Iterable[str]) -> list[str]:
        """Those of a foe's keys that mean nothing in this game, if it lists all that do."""
        return []

    def is_dying(self, sheet: Sheet) -> bool:
        """Whether a fallen hero still takes turns, to play one of `offers_for_fallen`."""
        return False

    def harm(self, amount: int) -> str:
        """An amount of damage, in words."""
        return f"{amount} damage"

    def rolled_damage(self, fight: Fight, total: int, faces: Iterable[int]) -> int:
        """What a roll of damage dice deals."""
        return max(0, total)

    def fall(self, sheet: Sheet, max_hp: int, hero: bool) -> None:
        """Set the status of one who has lost all their HP."""
        sheet.lost, sheet.status = max_hp, "down"

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        """Give HP, or dice for them, to a foe that has none."""
        sheet.hp_dice = f"{sheet.hit_dice}d6{sheet.hit_dice_modifier}"

    def adjust_foe_hp(self, fight: Fight, sheet: Sheet) -> None:
        """Overrule a foe's HP, once they are rolled."""
        return

    def takes_hp_of(self, family: str) -> bool:
        """Whether a bestiary family's HP hold here. If not, its foes go by Hit Dice."""
        return family == self.foe_family

    def adapt_beast(self, sheet: Sheet) -> None:
        """Restate a new sheet from the bestiary in this system's terms."""
        return

    # The course of a fight

    def initiative(self, sheet: Sheet) -> str:
        """The dice, or the number, for a place in the order."""
        return sheet.text("init", "1d20")

    def prepare(self, fight: Fight, setting: Callable[[str], str]) -> None:
        """Take what a fight that has yet to begin needs from the campaign's settings."""
        return

    def any_fight_begins(self, sheet: Sheet) -> None:
        """A hero joins a fight, by these rules or by others."""
        return

    def any_fight_ends(self, fight: Fight, hero: Combatant) -> None:
        """A hero's fight is over, by these rules or by others."""
        return

    def enter(self, unit: Combatant) -> None:
        """A combatant enters a live fight."""
        return

    def between_turns(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Nobody is acting: a turn has ended, or a round has begun."""
        return

    def choose_next(self, fight: Fight, unit: Combatant) -> None:
        """Make this combatant the one who is due when the present turn ends."""
        return

    def due(self, fight: Fight) -> Combatant | None:
        """Who acts next in this round, if anyone."""
        for unit in fight.combatants:
            if not unit.finished and (unit.up or self.is_dying(unit.sheet)):
                return unit
        return None

    def pass_turn(self, fight: Fight, unit: Combatant | None) -> None:
        """The turn passes to `unit`, or to nobody."""
        return

    def begin_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        """A combatant's turn begins."""
        return

    def finish_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        """Roll whatever is rolled as a turn ends. This comes before `end_turn`."""
        return

    def end_turn(self, fight: Fight, unit: Combatant, report: Report) -> None:
        """A combatant's turn ends."""
        return

    def new_round(self, unit: Combatant) -> None:
        """A round begins, for each combatant."""
        return

    def step_out(self, fight: Fight, unit: Combatant) -> None:
        """A combatant flees, surrenders or is removed."""
        return

    def follow_up(self, fight: Fight, report: Report) -> None:
        """Apply and tell what follows from a line's changes, such as the end of a spell."""
        return

    def after_line(self, fight: Fight, attacked: bool) -> None:
        """A line has changed the party or the fight, which are about to be saved."""
        return

    def is_waiting(self, fight: Fight) -> bool:
        """Whether the player has to give one of `answers` before the fight goes on."""
        return False

    def answer_if_forced(self, fight: Fight, report: Report) -> None:
        """Give the answer that the fight waits for, if no other would make a difference."""
        return

    def refuse_if_waiting(self, fight: Fight, ending: bool = False) -> None:
        """Refuse to move on, or to end the fight, while it waits for an answer."""
        return

    def run_script(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Play the acting foe's turn."""
        return

    def script_opening(self, fight: Fight, unit: Combatant, report: Report) -> None:
        """Say how a foe's next turn would open."""
        raise Refusal(f"{unit.name} follows no script. Try using:style.")

    # What the player sees

    def variant(self, fight: Fight) -> str:
        """An option in force, to show beside the system's name."""
        return ""

    def awaited(self, fight: Fight) -> str:
        """Whose turn it is, or what answer the fight waits for."""
        return f"{', '.join(fight[handle].name for handle in fight.acting)} to act"

    def marks(self, unit: Combatant) -> list[str]:
        """What holds for now, to show beside the conditions of a combatant who is up."""
        return []

    def foe_marks(self, sheet: Sheet) -> list[str]:
        """What to show beside a foe who is up, even before the fight begins."""
        return []

    def hero_marks(self, sheet: Sheet) -> list[str]:
        """What holds for now, to show beside the conditions of a hero between fights."""
        return []

    def health_marks(self, sheet: Sheet) -> list[str]:
        """What to show beside anyone's HP, up or fallen, in a fight or out of one."""
        return []

    def cautions(self, sheet: Sheet) -> Iterable[tuple[str, str]]:
        """Each key that these rules may not read as the player means it, with a warning."""
        return ()

    def energy(self, unit: Combatant) -> int | None:
        """Points to spend in this round, to show beside a combatant's health."""
        return None

    def abilities(self, sheet: Sheet) -> list[str]:
        """What it keeps on a sheet that is worth listing, under any rules."""
        return []

    # Offers

    def first_hero_offer(self) -> Suggestion:
        return Suggestion(f"/hero {self.sample_hero} ", "make a hero: type a name")

    def attack_offer(self, fight: Fight, unit: Combatant, target: Combatant) -> Suggestion:
        chance = self.chance(fight, Attack(unit, target))
        by = f" by:{fight.address(unit)}" if len(fight.acting) > 1 else ""
        odds = "" if chance is None else f", {percent(chance)}"
        label = f"{unit.name} attacks {target.name}{odds}"
        return Suggestion(f"/attack {fight.address(target)}{by}", label)

    def answers(self, fight: Fight) -> Iterable[Suggestion]:
        """The ways to answer a fight that is waiting."""
        return ()

    def hero_offers(self, fight: Fight, unit: Combatant) -> Iterable[Suggestion]:
        """What an acting hero can do besides attack."""
        return ()

    def turn_offers(self, fight: Fight) -> Iterable[Suggestion]:
        """The ways to end this turn, in place of the usual one."""
        return ()

    def late_offers(self, fight: Fight) -> Iterable[Suggestion]:
        """Offers that go in second place, so that a stray key never takes one."""
        return ()

    def play_on_label(self, fight: Fight) -> str:
        """What ending the turn comes to, where turns do not go by initiative."""
        return "play on"

    def offers_after(self, fight: Fight, attack: Attack) -> Iterable[Suggestion]:
        """What follows from an attack just rolled."""
        return ()

    def offers_for_fallen(self, fight: Fight, sheet: Sheet) -> Iterable[Suggestion]:
        """What can become of a fallen hero besides healing: after the fight, or while dying."""
        return ()

    def offers_for_wounded(self, sheet: Sheet) -> Iterable[Suggestion]:
        """What a hurt hero can still do about a fight by these rules, once it is over."""
        return ()

    def offers_for_dead(self, heroes: list[Sheet]) -> Iterable[Suggestion]:
        """What the party can do for those of these heroes who have died."""
        return ()
