"""/feature, which tells what a hero's features do."""

from typing import Annotated

from soloterm.engine.arguments import Args, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import action, topic
from soloterm.engine.reply import Page, Reply, shown
from soloterm.features.d20 import models
from soloterm.features.d20.heroes import classes
from soloterm.features.d20.heroes.classes import Feature, plain
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.shapes import Passage
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose
from soloterm.rules.text import shorten
from soloterm.story.party.commands import lookup


def not_d20(play: Play) -> str | None:
    return None if play.setting("fights") == "d20" else "That belongs to d20 heroes: /set rules d20"


def _held(sheets: list[Sheet]) -> dict[str, Feature]:
    return {key: each for sheet in sheets for key, each in Figures(sheet).features.items()}


def _names(play: Play, _: str) -> list[str]:
    return [each.name for each in _held(lookup.party_of(play).living).values()]


class FeatureArgs(Args):
    text: Annotated[str, Text("FEATURE|HERO", _names, limit=200)] = ""
    who: lookup.Who = ""


def _in_words(feature: Feature) -> str:
    by_hand = "" if feature.counted else " You apply this yourself."
    return f"{feature.text}{by_hand}".strip()


def _one(play: Play, typed: str, sheets: list[Sheet]) -> Reply:
    """One of the heroes' own features if any fits, or else any of the SRD's or an imported one."""
    known = {key: each for key, each in _held(sheets).items() if plain(typed) in key}
    imported = {plain(name): Feature(name) for name in models.names(play.db, Passage)}
    known = known or imported | classes.features()
    if not any(plain(typed) in key for key in known):
        raise Refusal(f"No feature is called “{shorten(typed)}”. /feature lists the party's.")
    feature = known[choose(plain(typed), known, str, "feature")]
    passage = models.find(play.db, Passage, feature.name, keep_copy=False)
    if passage is None:
        return Reply(f"{feature.name}: {_in_words(feature)}")
    return shown(Page(feature.name, f"{_in_words(feature)}\n\n{passage.text}"))


@action(
    "feature",
    also="features feat feats",
    search="class race trait ability",
    example="/feature",
    writes=False,
    unavailable=not_d20,
    gives_way=True,
)
def feature(play: Play, args: FeatureArgs) -> Reply:
    """Read what a feature of a class or a race does, or all those of a hero or the party."""
    party = lookup.party_of(play)
    named = lookup.heroes_spelt_out(party, args.text) if args.text else []
    sheets = named or (lookup.heroes_meant(party, args.who) if args.who else party.living)
    if args.text and not named:
        return _one(play, args.text, sheets)
    parts = [
        "\n".join([f"# {sheet.name}", *(f"{each.name}: {_in_words(each)}" for each in own)])
        for sheet in sheets
        if (own := Figures(sheet).features.values())
    ]
    nobody = "No features yet. They come with a class, as in /hero Brand fighter 3"
    return shown(Page("Features", "\n\n".join(parts) or nobody))


@topic("classes")
def _classes(play: Play) -> str:
    """A d20 hero's class, checks, rests and levels."""
    rows = "\n".join(
        f"| {each.name:10} d{each.hit_die:<3} {', '.join(each.saves):9} {each.subclass}"
        for each in classes.classes().values()
    )
    return f"""\
soloterm works out a hero's HP, saves, skills, spell slots and features from their class, level \
and scores. It works out their attacks and AC from their gear. Whatever you leave out gets the \
usual value for the class, and any number that you type replaces soloterm's own.

| /hero Brand fighter 3                   a whole hero
| /hero Mira elf wizard 3 8 16 12 16 12 8 with a race and six scores
| /hero Pip skills:stealth,arcana         also expertise: and saves:
| /hero Mira spells:+Web,-Sleep           also feats: and proficiencies:
| /hero Brand fighting:defense            a fighting style
| /hero Brand weapon:longbow              his usual attack
| /hero Brand ac:19                       sets his AC; ac:"" undoes that
| /gear Brand +1 longsword, plate armor   used as soon as it is carried
| /feature Brand                          what his features do

# Checks
| stealth 12                    by whoever is acting, or else the best
| Pip dex save 13 the darts     a save, with a label
| all stealth 12 sneak in       a group check
| /check Pip str 15 +2 adv      any check, with a bonus, adv or dis

# Rests and levels
| /rest short, or /short        rolls hit dice; dice:1 says how many
| /rest                         a long rest
| /condition Pip exhaustion 2   a level of exhaustion
| /xp 300                       the party shares it
| /level Pip                    gains a level; roll:yes rolls the HP
| /set levels milestone         fights then give no XP

# Each class's hit die, saves and subclass
{rows}

These follow the System Reference Document 5.1 by Wizards of the Coast LLC (CC BY 4.0)."""
