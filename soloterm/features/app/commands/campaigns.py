"""Beginning a campaign, opening another, and choosing the colours."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from soloterm.content.generators import rolls_heroes
from soloterm.content.openings import openings
from soloterm.content.preferences import THEMES, save_theme
from soloterm.content.presets import presets
from soloterm.engine.arguments import Args, OneOf, Option, Text, Title, Word, unquoted
from soloterm.engine.paths import completions, typed_path, unescaped_path
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, known_action, offering, rereading
from soloterm.engine.reply import (
    BeginCampaign,
    Item,
    Listing,
    NewCampaign,
    Offer,
    OpenCampaign,
    Reply,
    UseTheme,
    shown,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.rules.text import shorten
from soloterm.store import recent
from soloterm.store.choices import allowed, games_to_choose, library_games
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.story.scenes.commands.scenes import OpeningArgs, blank_first_scene, opening
from soloterm.story.scenes.views import how_long_ago
from soloterm.story.settings.commands import SetArgs, oracle_in_words, set_

_MAKERS = (
    "scene",
    "thread",
    "element",
    "hero",
    "foe",
    "fight",
    "clock",
    "count",
    "track",
    "vow",
    "macro",
    "dungeon",
    "region",
)
"""The commands that `/new` leads to."""


def _campaign_item(campaign: recent.RecentCampaign) -> Item:
    opening = OpenCampaign(campaign.path)
    if campaign.problem:
        return Item(campaign.title, "does not open", campaign.problem, opening, muted=True)
    when = how_long_ago(datetime.fromisoformat(campaign.played)) if campaign.played else "never"
    detail = f"# {campaign.title}\n\n{campaign.scene}\n{campaign.rules} rules\nPlayed {when}"
    return Item(
        campaign.title, re.sub(r".*, | at .*", "", when), f"{detail}\n\n{campaign.path}", opening
    )


class CampaignsArgs(Args):
    name: Annotated[
        str, Text("TITLE|FILE", lambda _, typed: completions(typed, [".solo"]), limit=4096)
    ] = ""


def _campaign_file(play: Play, typed: str) -> Path:
    """A file here or beside the open campaign, or else the known campaign with this title."""
    path = typed_path(typed)
    is_a_file = path.suffix.lower() == ".solo"
    for folder in (Path(), play.path.parent):
        file = folder / (path if is_a_file else f"{path}.solo")
        if os.path.isfile(file):  # noqa: PTH113
            return file.resolve()
    if is_a_file:
        raise Refusal(f"There is no file {shorten(str(path), 200)}. /campaigns lists yours.")
    return choose(unquoted(typed), recent.campaigns(), lambda each: each.title, "campaign").path


@rereading("open")
def _open_a_campaign(play: Play, words: str) -> str | None:
    if re.fullmatch(r"(?i)(an? |another )?(campaign|game|file)", words):
        return "/campaigns"
    typed = name_key(unquoted(words))
    for each in recent.campaigns() if typed and "?" not in typed and not play.for_a_game else ():
        if each.path != play.path and typed in (name_key(each.title), name_key(each.path.stem)):
            return f"/campaigns {each.path}"
    return f"/campaigns {words}" if unescaped_path(words).lower().endswith(".solo") else None


@rereading("new")
def _new_something(_: Play, words: str) -> str | None:
    """`/new scene The Mill` is `/scene The Mill`, and `/new game` is `/begin`."""
    kind, _space, rest = words.partition(" ")
    if kind.lower() in ("campaign", "game"):
        return f"/begin {rest}"
    if kind.lower() == "table":
        return f"/newtable {rest}"
    command = known_action(kind)
    if kind.lower() in ("npc", "settlement", "party"):
        return f"/generate {words}"
    return f"/{words}" if command and command.name in _MAKERS else None


@action(
    "campaigns",
    also="load switch games",
    search="open file resume continue",
    example="/campaigns",
    writes=False,
)
def campaigns(play: Play, args: CampaignsArgs) -> Reply:
    """Open another campaign, by its title or its file or from a list, or start a new one."""
    if args.name:
        chosen = recent.summary_of(_campaign_file(play, args.name))
        if chosen.problem:
            raise Refusal(chosen.problem)
        if not play.on_screen:
            raise Refusal(f"A script stays in one campaign. Run soloterm {chosen.path} to open it.")
        return Reply(f"Opened {chosen.title}.", show=OpenCampaign(chosen.path))
    start = NewCampaign(presets() | library_games())
    new = Item("New campaign…", "", "Choose its game and its oracle.", start)
    return shown(Listing("Campaigns", [*map(_campaign_item, recent.campaigns()), new], "play"))


def _preset_ids(play: Play, _: str) -> list[str]:
    return allowed(play.db, "rules")


def _oracle_ids(play: Play, _: str) -> list[str]:
    return allowed(play.db, "oracle-rules")


@dataclass(frozen=True)
class Begun:
    """/begin has chosen the rules. Without this, the default ones may not have been chosen."""


_BEGUN = State("begun", Begun, passing=True)


def _has_chosen_a_game(play: Play) -> bool:
    return play.setting("rules") != DEFAULT_PRESET or _BEGUN.get(play.db) is not None


class BeginArgs(Args):
    title: Annotated[str, Title()] = ""
    rules: Annotated[str, OneOf("|".join(presets()), _preset_ids)] = ""
    oracle: Annotated[str, Option("PRESET", _oracle_ids)] = ""
    opening: Annotated[str, Option("ID", lambda *_: openings())] = ""


@action(
    "begin",
    also="new newgame newcampaign",
    search="start setup create",
    example="/begin The Salt Road rules:yoma opening:pilgrimage",
)
def begin(play: Play, args: BeginArgs) -> Reply:
    """Choose a game, an oracle and a title. Once there is a story, start a new campaign."""
    is_bare = not (args.title or args.rules or args.oracle or args.opening)
    would_retitle = args.title not in ("", settings.title(play.db))
    if (is_bare or would_retitle) and journal.last_scene(play.db):
        return _ask_to_start_another(play, args)
    if is_bare:
        form = BeginCampaign(games_to_choose(play.db))
        return Reply("Give a title, rules:, oracle: or opening:.", show=form)
    for key, value in (("title", args.title), ("rules", args.rules), ("oracle-rules", args.oracle)):
        if value:
            set_(play, SetArgs(key=key, value=value))
    if args.opening:
        return opening(play, OpeningArgs(id=args.opening))
    if args.rules or args.oracle:
        _BEGUN.set(play.db, Begun())
    said = f"{settings.title(play.db)} plays by the {play.setting('rules')} rules"
    more = " /help rules says how to play." if settings.preset(play.db).help else ""
    return Reply(", and ".join(filter(None, [said, oracle_in_words(play)])) + f".{more}")


def _ask_to_start_another(play: Play, args: BeginArgs) -> Reply:
    title = settings.title(play.db)
    if not play.on_screen:
        raise Refusal(
            f"{title} already has a story. `soloterm new` starts another campaign, "
            "and /set title renames this one."
        )
    start = NewCampaign(presets() | library_games(), args.title, args.rules)
    choices = [
        Item("Start a new campaign", "this one stays saved", then=start),
        Item("Go on with this one"),
        Item("Change this one's game or oracle", then="/set rules"),
        Item("Rename this one", then=f"/set title {args.title}"),
    ]
    return shown(Listing(f"{title} already has a story. Start a new campaign?", choices))


@offering(Rank.BEGINNING)
def _hero_for_a_game_of_fights(play: Play) -> Iterator[Offer]:
    """On a blank page, where the game rolls its heroes or its fights are played from a sheet."""
    if journal.last_scene(play.db) is None and not Party.of(play.db).heroes:
        system = settings.fight_system(play.db)
        if rolls_heroes(settings.preset(play.db)):
            if _has_chosen_a_game(play):
                yield Offer("/generate party", "roll a party")
                yield Offer("/generate hero ", "roll one hero: type a name, a class or nothing")
        elif system.judges_hits and not system.title:  # a game file's sheet has its own offer
            hero = system.first_hero_offer()
            yield Offer(hero.line, hero.label)


@offering(Rank.BEGINNING)
def _opening_once_begun(play: Play) -> Iterator[Offer]:
    """On a blank page, or on one where only heroes have been rolled."""
    is_blank = _BEGUN.get(play.db) and (not journal.last_scene(play.db) or blank_first_scene(play))
    if is_blank and not settings.preset(play.db).beginning:
        yield Offer("/opening", "start from a ready opening")


class ThemeArgs(Args):
    name: Annotated[Literal["dark", "light", "contrast"] | None, Word()] = None


@action(
    "theme",
    also="colours colors themes",
    search="colour color",
    example="/theme light",
    writes=False,
)
def theme(_: Play, args: ThemeArgs) -> Reply:
    """Change the colours, for every campaign: dark, light or contrast."""
    if args.name is None:
        return shown(
            Listing("Themes", [Item(name, then=f"/theme {name}") for name in THEMES], "use")
        )
    save_theme(args.name)
    return Reply(f"The theme is {args.name}.", show=UseTheme(args.name))


@offering(Rank.BEGINNING)
def _begin_until_chosen(play: Play) -> Iterator[Offer]:
    if not _has_chosen_a_game(play) and journal.last_scene(play.db) is None:
        yield Offer("/begin", "choose what to play")
