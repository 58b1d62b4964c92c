"""Making a sector, and changing it: its places, its passages and their notes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated

from soloterm.engine.arguments import Args, Choice, Name, NewName, Option
from soloterm.engine.play import Play
from soloterm.engine.registry import action, instead_of
from soloterm.engine.reply import Item, Listing, Offer, Reply, ShowMap, shown
from soloterm.engine.voyages import Zone, navigator
from soloterm.features.dungeons.commands import current_room
from soloterm.features.dungeons.commands.rooms import MapArgs, show_map
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import entering
from soloterm.features.overland.commands.hexes import MAX_NOTE, add_note
from soloterm.features.overland.models import VOYAGE, StoredRegion, Voyage
from soloterm.features.overland.rules import charts, hexes
from soloterm.features.overland.rules.chart_drawing import draw_whole
from soloterm.features.overland.rules.charts import (
    EXIT,
    SETTLEMENT,
    WAYPOINT,
    Chart,
    ChartKind,
    Site,
)
from soloterm.features.overland.rules.hexes import At, Hex
from soloterm.features.overland.views import chart_of, settled
from soloterm.rules.errors import Refusal
from soloterm.rules.games.generators import head
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.text import counted, in_a_sentence, shorten, unmarked
from soloterm.store.models import lists
from soloterm.store.models.fields import fields_of, set_fields
from soloterm.store.models.journal import GENERATED, Part
from soloterm.store.models.lists import Element
from soloterm.store.models.story_time import now
from soloterm.story.generators import making
from soloterm.story.generators.catalogue import generators
from soloterm.story.generators.making import FOLLOW_UPS, Made
from soloterm.story.lists.commands.lists import refuse_if_taken

NO_CHART = "There is no sector yet. /sector starts one."
_TRIES = 20


def on_a_chart(play: Play) -> bool:
    return regions.current_chart(play.db) is not None


def no_chart(play: Play) -> str | None:
    return None if on_a_chart(play) else NO_CHART


def current(play: Play) -> StoredRegion:
    region = regions.current_chart(play.db)
    if region is None:
        raise Refusal(NO_CHART)
    return region


def kind_of(region: StoredRegion) -> ChartKind:
    return charts.kinds()[region.row.kind]


def zones(play: Play, kind: str) -> Mapping[str, Zone]:
    """The parts of the world in which a new chart can lie, the usual one first."""
    declared = charts.kinds()[kind]
    names = sorted(declared.zones, key=lambda name: name != declared.usual_zone)
    return navigator(play.db).zones(kind) or {name: Zone(*declared.zones[name]) for name in names}


def zone_meant(play: Play, kind: str, typed: str) -> str:
    """With nothing typed, the zone of the chart that the ship is on, or else the usual one."""
    known, here = list(zones(play, kind)), regions.current_chart(play.db)
    if not typed:
        return here.row.zone if here and here.row.zone in known else known[0]
    fitting = [name for name in known if name_key(name).startswith(name_key(typed))]
    if len(fitting) != 1:
        raise Refusal(f"region: cannot be “{shorten(typed)}”. Choose {either(known)}.")
    return fitting[0]


def size_of(play: Play, kind: str, zone: str, settlements: int | None) -> Zone:
    """The zone's own size. A chart of another size has one passage fewer than settlements."""
    usual = zones(play, kind)[zone]
    return usual if settlements is None else Zone(settlements, max(settlements - 1, 0))


def size_in_words(zone: Zone) -> str:
    return f"{counted(zone.settlements, 'settlement')}, {counted(zone.passages, 'passage')}"


def ask_for_the_zone(play: Play, kind: str, line: str) -> Reply:
    known, usual = zones(play, kind), zone_meant(play, kind, "")
    names = sorted(known, key=lambda name: -known[name].settlements)
    items = [Item(n, size_in_words(known[n]), then=f"{line} region:{n.lower()}") for n in names]
    title = f"In which region does the {charts.kinds()[kind].noun} lie?"
    return shown(Listing(title, items, selected=names.index(usual), asks=True))


def _free_name(play: Play, kind: str) -> str:
    words, name = charts.kinds()[kind].words, ""
    for _ in range(_TRIES):
        ours = f"{play.dice.pick(words['first'])} {play.dice.pick(words['second'])}"
        name = navigator(play.db).roll_words(play, kind, "name") or ours
        if not (regions.named(play.db, name) or making.element_called(play, name)):
            return name
    return f"{name} {len(regions.every(play.db)) + 1}"


def _plain_place(play: Play, names: list[str], name: str, fields: Mapping[str, str]) -> Element:
    """A place from our own short lists, for a game that has no generators for a chart."""
    free = lists.unused_names(play.db, names)
    numbered = (f"{names[0]} {number}" for number in range(2, 10_000))
    name = name or (
        play.dice.pick(free)
        if free
        else next(each for each in numbered if lists.unused_names(play.db, [each]))
    )
    element = play.bring_in(Element, name)
    element.kind = "place"
    set_fields(play.db, element.id, {**fields, **fields_of(play.db, element.id)})
    return element


def _roll_settlement(play: Play, region: StoredRegion, at: At, name: str = "") -> Hex:
    """A settlement with its star, and the planet or island that it stands on or circles."""
    kind, known, body = kind_of(region), generators(play.db), None

    def in_the_zone(generator: str) -> dict[str, str]:
        recipe = known[generator].fields.get("region")
        return {"region": region.row.zone} if recipe and region.row.zone in recipe.choices else {}

    if kind.body in known:
        made = making.generate(play, SETTLEMENT, name, in_the_zone(SETTLEMENT))
        town, location = made.element, head(made.fields.get("location", ""))
        if "star" in made.generator.fields and not made.fields.get("star"):
            making.revise(play, town, made.generator, ["star"])
        given = in_the_zone(kind.body)
        if "settlements" in known[kind.body].fields:
            given["settlements"] = f"{location} settlement — {town.name}".strip()
        if location not in kind.bodiless:
            body = making.generate(play, kind.body, "", given).element
    else:
        words = kind.words
        fields: dict[str, str] = {
            key: play.dice.pick(words[key]) for key in words if key in ("location", "star")
        }
        town = _plain_place(play, words[SETTLEMENT], name, fields)
        if fields["location"] not in kind.bodiless:
            sort = {kind.body_field: play.dice.pick(words["body_type"])}
            body = _plain_place(play, words["body"], "", sort)
    return Hex(
        at, kind.ground, SETTLEMENT, town.name, place=town.uid, body=body.uid if body else ""
    )


def site_at(region: StoredRegion, at: At) -> Hex:
    """The place in a hex. An empty hex becomes a waypoint, or an exit if it is off the chart."""
    if found := region.get(at):
        return found
    made = Hex(at, kind_of(region).ground, EXIT if charts.side_of(at) else WAYPOINT)
    region.save(made)
    return made


def set_passage(region: StoredRegion, one: At, other: At, on: bool = True) -> None:
    for at, end in ((one, other), (other, one)):
        site = site_at(region, at)
        site.passages = sorted({*site.passages, end} if on else set(site.passages) - {end})
        region.save(site)


def move_ship(play: Play, region: StoredRegion, at: At) -> None:
    """Put the ship at a place. It ends any course that was being followed."""
    site, last = site_at(region, at), navigator(play.db).last_course(play)
    site.visited = now(play.db).day
    region.save(site)
    region.move_to(at)
    region.make_current()
    if place := lists.with_uid(play.db, site.place) if site.place else None:
        play.touch(place)
    VOYAGE.set(play.db, Voyage(spent=last.entry if last else ""))


def _come_in_from(old: StoredRegion, new: StoredRegion, places: list[At]) -> At:
    """Join the exit where the ship is to a new exit on the facing side of the next chart."""
    side = charts.opposite(charts.side_of(old.here))
    ways = [(charts.exit_towards(side, at), at) for at in places]
    gate, nearest = min(ways, key=lambda way: way[0].distance(way[1]), default=(None, None))
    gate = gate or charts.exit_towards(side, old.here)
    if nearest:
        set_passage(new, gate, nearest)
    for region, at, other in ((old, old.here, new), (new, gate, old)):
        site = site_at(region, at)
        site.beyond = other.row.uid
        region.save(site)
    return gate


def start(
    play: Play, kind: str, name: str, zone: str, count: int | None, home: str, trouble: str | None
) -> Reply:
    """Roll a whole chart. No die is asked for, since it takes dozens."""
    entering.refuse_a_hero(play, home)
    rolling = replace(play, dice=play.dice.unseen(), offers=[])
    old, size = regions.current_chart(play.db), size_of(play, kind, zone, count)
    is_onward = old is not None and old.party_hex.feature == EXIT and not old.party_hex.beyond
    new = regions.add(play.db, name or _free_name(rolling, kind))
    new.row.sqlmodel_update({"kind": kind, "zone": zone, "grows": False, "numbers": charts.NUMBERS})
    places: list[At] = []
    for number in range(max(size.settlements, bool(home))):
        places.append(charts.free_hex(places, (), rolling.dice))
        new.save(_roll_settlement(rolling, new, places[-1], "" if number else home))
    first = places[0] if places else charts.at_place(charts.COLUMNS // 2, charts.ROWS // 2)
    if old and is_onward:
        first = _come_in_from(old, new, places)
        places.sort(key=lambda at: first not in site_at(new, at).passages)
    for ends in charts.first_passages(places, size.passages, charts.side_of(first)):
        set_passage(new, *ends)
    if trouble is None and places:
        trouble = navigator(play.db).roll_words(rolling, kind, "trouble")
    new.row.trouble = unmarked(trouble or "")
    move_ship(play, new, first)
    chart = chart_of(play.db, new)
    towns = [chart.sites[at] for at in places]
    lines = [_in_brief(site) for site in towns]
    lines += [f"Trouble: {chart.trouble}"] if chart.trouble else []
    side = charts.side_of(chart.here)
    lines.append(f"The ship is at {f'the {side} exit' if side else chart.name_of(chart.here)}.")
    title = f"{chart.kind.noun.capitalize()} in the {zone}"
    reply = play.record(
        Part.ORACLE, title, kind=GENERATED, answer=new.name, detail="\n".join(lines)
    )
    reply.pane = "map"
    return reply


def _in_brief(site: Site) -> str:
    """`Bleakhold · orbital · Kell, ice world`."""
    body = ", ".join(filter(None, [site.body, site.body_type.lower()]))
    return " · ".join(filter(None, [site.name, *(each.lower() for each in site.traits[:1]), body]))


def word_for(chart: Chart, at: At) -> str:
    """How a line names a hex: by its place's name, unless another place has that name too."""
    site = chart.sites.get(at)
    is_unique = site and sum(each.name == site.name for each in chart.sites.values()) == 1
    return quoted(site.name) if site and is_unique else hexes.label(at, charts.NUMBERS)


def place_names(play: Play, _: str = "") -> list[str]:
    """The places of this chart, those that passages lead to first, and then their planets."""
    region = regions.current_chart(play.db)
    if region is None:
        return []
    chart = chart_of(play.db, region)
    routes = chart.routes()
    sites = sorted(chart.in_order(), key=lambda s: (s.at == chart.here, s.at not in routes))
    others = [name for site in sites for name in (site.body, site.beyond) if name]
    return list(dict.fromkeys([*(site.name for site in sites), *others]))


def place_meant(play: Play, chart: Chart, typed: str) -> At:
    """The hex that a name, a number or a side of the chart means. It may be an empty one."""
    typed = unmarked(typed).strip()
    key, routes = name_key(typed), chart.routes()
    sites = sorted(chart.in_order(), key=lambda site: site.at not in routes)
    named = [
        (name, site.at) for site in sites for name in (site.name, site.body, site.beyond) if name
    ]
    if key in ("", "here"):
        return chart.here
    if whole := [at for name, at in named if name_key(name) == key]:
        return whole[0]
    side = key.removeprefix("the ").removesuffix(" exit").removesuffix(" edge")
    if side := next((each for each in charts.SIDES if side in (each, each[0])), ""):
        exits = (site.at for site in sites if charts.side_of(site.at) == side)
        return next(exits, charts.exit_towards(side, chart.here))
    if entering.direction_in(typed):
        raise Refusal("A chart is not crossed hex by hex. Name a place, or a hex such as 0403.")
    if at := hexes.read_one(typed, charts.NUMBERS):
        if at in charts.HEXES or at in chart.sites:
            return at
        last = hexes.label(charts.HEXES[-1], charts.NUMBERS)
        raise Refusal(f"{shorten(typed)} is off the chart, whose hexes run from 0101 to {last}.")
    if element := making.element_called(play, typed):
        for site in sites:
            if element.uid in (site.place, site.body_uid):
                return site.at
        if found := regions.charted(play.db, element.uid):
            other = quoted(found[0].name)
            raise Refusal(f"{element.name} lies in {found[0].name}. /sector {other} goes there.")
        line = f"/chart {quoted(element.name)}"
        raise Refusal(f"{element.name} is not on the chart. {line} puts it there.")
    try:
        return choose(typed, named, lambda pair: pair[0], f"place in {chart.name}")[1]
    except Refusal as refusal:
        raise Refusal(f"{refusal} /chart NAME adds a place.") from None


def _features(play: Play, _: str = "") -> list[str]:
    region = regions.current_chart(play.db)
    return list(kind_of(region).signs) if region else []


def _uncharted(play: Play, _: str) -> list[str]:
    on_it = set(place_names(play))
    return [
        e.name for e in lists.newest(play.db, Element, 30) if e.name not in on_it and not e.hero
    ]


class ChartArgs(Args):
    name: Annotated[str, NewName("NAME", _uncharted)]
    kind: Annotated[str, Option("KIND", _features)] = ""
    at: Annotated[str, Option("HEX", place_names)] = ""


def _feature_of(play: Play, kind: ChartKind, element: Element | None) -> str:
    """What sort of place an element is, by the generator that its fields fit best."""
    if element is None:
        return WAYPOINT
    keys, known = set(fields_of(play.db, element.id)) - {"region"}, generators(play.db)
    fitting = [
        each for each in kind.signs if each in known and keys and keys <= {*known[each].fields}
    ]
    best = min(fitting, key=lambda each: len(known[each].fields), default="")
    return best or (element.kind if element.kind in kind.signs else WAYPOINT)


def _plan_chart(play: Play, args: ChartArgs) -> tuple[Chart, str, str, At | None]:
    """The chart, the place's name, its sort, and its hex if the line gives one."""
    chart, name = chart_of(play.db, current(play)), unmarked(args.name)
    entering.refuse_a_hero(play, name)
    element = making.element_called(play, name)
    found = regions.charted(play.db, element.uid) if element else None
    if element and found and (found[0] is not current(play) or not args.at or args.kind):
        where = f"{found[0].name}, at {found[0].label(found[1].at)}"
        raise Refusal(f"{element.name} is already in {where}. /hex changes or removes it.")
    feature = _feature_of(play, chart.kind, element)
    if args.kind:
        feature = choose(args.kind, chart.kind.signs, str, "kind of place")
    at = place_meant(play, chart, args.at) if args.at else None
    if at and charts.side_of(at):
        raise Refusal("A place needs a hex on the chart, such as 0403.")
    site = chart.sites.get(at) if at else None
    if site and (site.place or found) and (feature != chart.kind.body or site.body or found):
        raise Refusal(f"{site.label} already holds {site.name}. Leave out at: for an empty hex.")
    if found and element and found[1].body == element.uid:
        raise Refusal(f"{element.name} stays with {found[1].name}. Move that instead.")
    return chart, element.name if element else name, found[1].feature if found else feature, at


def _preview_chart(play: Play, args: ChartArgs) -> str:
    chart, name, feature, at = _plan_chart(play, args)
    where = f"at {chart.name_of(at)}" if at else "in an empty hex"
    return f"Put {shorten(name)} on the chart · a {feature} {where} · kind: at:"


def _shift(play: Play, region: StoredRegion, site: Hex, to: At) -> None:
    """Move a place to an empty hex, with its passages and the ship."""
    _refuse_if_bound_for(play, region, site.at)
    ends = list(site.passages)
    for end in ends:
        set_passage(region, site.at, end, on=False)
    region.remove(site.at)
    region.save(replace(site, at=to))
    for end in ends:
        set_passage(region, to, end)
    if region.here == site.at:
        region.move_to(to)


@action(
    "chart",
    search="sector place",
    example="/chart Kestrel kind:derelict at:0403",
    unavailable=no_chart,
    preview=_preview_chart,
)
def chart_(play: Play, args: ChartArgs) -> Reply:
    """Put a place on the sector's chart, such as one that /generate has made.

    `at` is a hex, or `here`. Without it an empty hex is chosen, and with it a place that is already
    charted moves. A planet can share the hex of a settlement. `kind` chooses its symbol.
    """
    (chart, name, feature, at), region = _plan_chart(play, args), current(play)
    element = play.bring_in(Element, name)
    if element.kind == "npc" and not fields_of(play.db, element.id):
        element.kind = "place"
    at = at or charts.free_hex(list(chart.sites), chart.passages, play.dice.unseen())
    if found := regions.charted(play.db, element.uid):
        _shift(play, region, found[1], at)
    elif (site := site_at(region, at)).place:
        region.save(replace(site, body=element.uid))
    else:
        region.save(replace(site, feature=feature, name=name, place=element.uid))
    reply = Reply(f"{name} is on the chart, at {region.label(at)}.", pane="map")
    generator = generators(play.db).get(feature)
    if generator and feature == SETTLEMENT and not site_at(region, at).body:  # such as its planet
        fields = {"region": region.row.zone} | fields_of(play.db, element.id)
        made = Made(element, fields, generator)
        reply.offers = [
            each for follow in FOLLOW_UPS.of(play.features) for each in follow(play, made)
        ]
    return reply


@FOLLOW_UPS.add
def _onto_the_chart(play: Play, made: Made) -> Iterator[Offer]:
    region = regions.current_chart(play.db)
    if region is None or regions.charted(play.db, made.element.uid):
        return
    feature, line = _feature_of(play, kind_of(region), made.element), f"/chart {quoted(made.name)}"
    settled_by = made.fields.get("settlements", "").partition(" — ")[2]
    if feature == kind_of(region).body and settled_by in place_names(play):
        line += f" at:{quoted(settled_by)}"
    if feature != WAYPOINT:
        yield Offer(line, f"put {shorten(made.name, 24)} on the chart")


class PassageArgs(Args):
    place: Annotated[str, Name("PLACE", place_names)] = ""
    to: Annotated[str, Option("PLACE", place_names)] = ""
    remove: bool = False


def _ends(play: Play, args: PassageArgs) -> tuple[Chart, At, At]:
    chart = chart_of(play.db, current(play))
    if not (args.place or args.to):
        raise Refusal("Say where the passage leads, as in /passage PLACE, or /passage east.")
    first, second = (args.place, args.to) if args.to else ("", args.place)
    if not args.to and " to " in second and second not in place_names(play):
        first, _, second = second.removeprefix("from ").partition(" to ")
    one = place_meant(play, chart, first)
    other = place_meant(play, replace(chart, here=one), second.removeprefix("to "))
    if one == other:
        raise Refusal(f"Both ends are at {chart.name_of(one)}. A passage joins two places.")
    if args.remove != (other in chart.neighbours(one)):
        state = "No passage joins" if args.remove else "A passage already joins"
        raise Refusal(f"{state} {chart.name_of(one)} and {chart.name_of(other)}.")
    return chart, one, other


def _preview_passage(play: Play, args: PassageArgs) -> str:
    chart, one, other = _ends(play, args)
    verb = "Remove the" if args.remove else "Chart a"
    return f"{verb} passage · {chart.name_of(one)} to {chart.name_of(other)}"


@action(
    "passage",
    search="sector route lane",
    example="/passage Bleakhold to:Tether",
    unavailable=no_chart,
    preview=_preview_passage,
)
def passage(play: Play, args: PassageArgs) -> Reply:
    """Chart a passage between two places of the sector, or from the ship to one.

    north, east, south or west leads off the chart. `remove:yes` takes a passage away.
    """
    (chart, one, other), region = _ends(play, args), current(play)
    set_passage(region, one, other, on=not args.remove)
    for site in (site_at(region, one), site_at(region, other)):
        is_bare = not (site.name or site.passages or site.notes or site.beyond or site.visited)
        if is_bare and not any(site.at in (t.start, t.goal) for t in chart.trails):
            region.remove(site.at)
    state = "No passage now joins" if args.remove else "A passage now joins"
    return Reply(f"{state} {chart.name_of(one)} and {chart.name_of(other)}.", pane="map")


class SiteArgs(Args):
    where: Annotated[str, Name("PLACE", place_names)] = ""
    name: Annotated[str | None, Option("NAME")] = None
    note: Annotated[str | None, Option("TEXT", limit=MAX_NOTE)] = None
    feature: Annotated[str | None, Choice("KIND", _features)] = None
    here: bool = False
    remove: bool = False

    @property
    def changes(self) -> list[str]:
        return [key for key, value in self if key != "where" and value not in (None, False)]


def _preview_site(play: Play, args: SiteArgs) -> str:
    chart = chart_of(play.db, current(play))
    name = chart.name_of(place_meant(play, chart, args.where))
    if args.remove:
        return f"Take {name} off the chart"
    if args.changes:
        return f"Set {name} · {', '.join(args.changes).replace('here', 'the ship goes there')}"
    return f"Look at {name} · name: note: feature: here:yes"


def _refuse_if_bound_for(play: Play, region: StoredRegion, at: At) -> None:
    chart = chart_of(play.db, region)
    if any(at in (trail.start, trail.goal) for trail in chart.trails):
        raise Refusal(f"An expedition begins or ends at {chart.name_of(at)}. Finish it first.")


def _remove(play: Play, region: StoredRegion, chart: Chart, at: At) -> Reply:
    if at not in chart.sites:
        raise Refusal(f"Nothing is charted at {chart.name_of(at)}.")
    if at == region.here:
        raise Refusal("The ship is there. Move it first: /hex PLACE here:yes.")
    _refuse_if_bound_for(play, region, at)
    for end in chart.neighbours(at):
        set_passage(region, at, end, on=False)
    region.remove(at)
    return Reply(f"Took {chart.name_of(at)} off the chart.", pane="map")


def _name_site(play: Play, site: Hex, name: str) -> None:
    place = lists.with_uid(play.db, site.place) if site.place else None
    if site.feature == EXIT:
        raise Refusal(
            "An exit cannot be renamed, because it is named after the sector that it leads to."
        )
    if place and not name:
        raise Refusal(f"{place.name} needs a name. remove:yes takes it off the chart.")
    if isinstance(place, Element):
        refuse_if_taken(play, name, place)
        lists.rename(play.db, place, name)
    site.name = name


@instead_of("hex", when=on_a_chart, preview=_preview_site)
def hex_of_a_chart(play: Play, args: SiteArgs) -> Reply:
    """Look at a place on the chart, or set its name, its notes or its kind.

    `here:yes` puts the ship there with no roll, and `remove:yes` takes the place off the chart.
    """
    region = current(play)
    chart = chart_of(play.db, region)
    at = place_meant(play, chart, args.where)
    if args.remove and args.changes != ["remove"]:
        raise Refusal("remove:yes deletes the place, so leave out the other options.")
    if args.remove:
        return _remove(play, region, chart, at)
    if not args.changes and at not in chart.sites:
        return Reply(f"Nothing is charted at {chart.name_of(at)}.", pane="map")
    site = site_at(region, at)
    if args.feature is not None:
        if site.feature == EXIT:
            raise Refusal("An exit lies off the chart, so it cannot be a place.")
        site.feature = choose(args.feature, chart.kind.signs, str, "kind of place")
    if args.name is not None:
        _name_site(play, site, unmarked(args.name))
    if args.note is not None:
        add_note(play, site, args.note)
    if args.changes:
        region.save(site)
    if args.here:
        move_ship(play, region, at)
    chart = chart_of(play.db, region)
    seen, known = chart.sites[at], settled(play.db, region, site)
    lines = [" · ".join([seen.label, seen.name, *seen.facts, chart.way_to(at)])]
    if ends := [chart.name_of(end) for end in chart.neighbours(at)]:
        lines.append(f"Joined by passage to {in_a_sentence(ends)}.")
    lines += [f"Note: {note}" for note in known.notes] + [f"Fixed: {f}" for f in known.facts]
    go = [] if at == chart.here else [Offer(f"/travel to:{word_for(chart, at)}", "go there")]
    return Reply("\n".join(lines), offers=[] if args.changes else go, pane="map")


@instead_of("map", when=on_a_chart)
def show_chart(play: Play, args: MapArgs) -> Reply:
    """Fill the screen with the chart, or with the party's level of a dungeon or another."""
    if args.level is not None or not current_room.outside(play):
        return show_map(play, args)
    chart = chart_of(play.db, current(play))
    return Reply(draw_whole(chart).captioned(chart.name), show=ShowMap("chart"))
