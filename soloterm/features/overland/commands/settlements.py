"""Towns on the hex map: the way to one, and the sites of the dungeons that they talk of."""

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import camp, entering, travel
from soloterm.features.overland.models import COURSE, FATIGUE, Course
from soloterm.features.overland.rules import hexes, journey
from soloterm.features.overland.rules.hexes import Hex
from soloterm.features.overland.views import how_far, known_weather
from soloterm.features.towns.whereabouts import GROUNDS, Ground
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.store.models import lists
from soloterm.store.models.lists import Element

_WITHIN_HEARSAY = 3
"""A town talks of the dungeons within this many hexes."""
_NEW_SITES_LIE = 2
"""A dungeon that a rumour adds lies this many hexes from the town, where there is room."""


@GROUNDS.add
class OnHexes(Ground):
    def __init__(self, play: Play) -> None:
        super().__init__(play)
        self.is_mapped = regions.current(play.db) is not None

    def settlement(self) -> Element | None:
        here = entering.party_hex(self.play)
        is_in = camp.lodging(self.play) and here.place
        found = lists.with_uid(self.play.db, here.place) if is_in else None
        return found if isinstance(found, Element) else None

    def has_set_out(self) -> bool:
        return regions.current_course(self.play.db, entering.current(self.play)).goal is not None

    def _way_to(self, place: Hex, label: str) -> list[Offer]:
        """The next line of the journey there, or nothing if no known hexes lead to it."""
        region, weather = entering.current(self.play), known_weather(self.play.db)
        if not journey.quickest(region.here, place.at, region.get_in_blocks):
            return []
        if weather and weather.stops_travel:
            return [Offer("/camp", "wait out the weather")]
        return [Offer(f"/travel to:{region.label(place.at)}", label)]

    def way_to_town(self, name: str) -> list[Offer]:
        region = entering.current(self.play)
        if not name and region.party_hex.feature == "settlement":
            return []
        towns = [each for each in region.landmarks().values() if each.feature == "settlement"]
        if name:
            towns = [each for each in towns if name_key(each.name) == name_key(name)]
        for town in sorted(towns, key=lambda each: each.at.distance(region.here)):
            if town.at == region.here:
                return []
            if way := self._way_to(town, f"make for {travel.name_of(region, town.at)}"):
                return way
            if name:
                raise Refusal(f"No known hexes lead to {town.name}. Travel a hex at a time.")
        return []

    def found(self, town: Element) -> None:
        """A hex that has a dungeon keeps it, beneath the town."""
        region = entering.current(self.play)
        here = region.party_hex
        COURSE.set(self.play.db, Course())
        if here.place != town.uid:
            here.feature, here.name, here.place, here.text = "settlement", town.name, town.uid, ""
            region.save(here)

    def _nearby(self) -> list[Hex]:
        """The known hexes that are within hearsay and can be reached, the nearest first."""
        region = entering.current(self.play)
        near = region.around(region.here, _WITHIN_HEARSAY)
        reached = [each for at, each in near.items() if journey.quickest(region.here, at, near.get)]
        return sorted(reached, key=lambda each: (each.at.distance(region.here), each.at))

    def _unentered(self) -> list[Hex]:
        return [each for each in self._nearby() if each.feature == "dungeon" and not each.dungeon]

    def unheard_of_dungeon(self) -> str:
        names = (each.name for each in self._unentered() if each.name)
        return next((name for name in names if not dungeons.named(self.play.db, name)), "")

    def _look_further(self) -> None:
        """Roll the land in one direction, as far as a rumour reaches."""
        region = entering.current(self.play)
        at, side = region.here, self.play.dice.pick(hexes.DIRECTIONS)
        unseen = Play(self.play.db, self.play.dice.unseen(), self.play.path)
        for _ in range(_NEW_SITES_LIE):
            at = entering.hex_at(unseen, region, at.step(side)).at

    def _site_for(self, name: str) -> Hex | None:
        region = entering.current(self.play)
        waiting = self._unentered()
        fitting = [each for each in waiting if name_key(each.name) == name_key(name)]
        if found := next(iter(fitting or [each for each in waiting if not each.name]), None):
            return found
        if region.row.grows:
            self._look_further()
        free = [
            each
            for each in self._nearby()
            if not (each.feature or each.name or each.dungeon or each.terrain == "water")
        ]

        def misfit(each: Hex) -> tuple[bool, int]:
            return bool(each.visited), abs(each.at.distance(region.here) - _NEW_SITES_LIE)

        return min(free, key=misfit, default=None)

    def place(self, atlas: StoredAtlas) -> str:
        region, site = entering.current(self.play), self._site_for(atlas.dungeon.name)
        if site is None:
            return ""
        site.feature, site.name, site.dungeon = "dungeon", atlas.dungeon.name, atlas.uid
        region.save(site)
        return f"It lies {how_far(region, site)}, in the {site.terrain} at {region.label(site.at)}."

    def way_to_dungeon(self, atlas: StoredAtlas) -> list[Offer]:
        at_once = super().way_to_dungeon(atlas)
        found = regions.locate(self.play.db, atlas.uid)
        if found is None:
            return at_once
        region, site = found
        if region is not entering.current(self.play):
            return []
        return at_once if site.at == region.here else self._way_to(site, at_once[0].label)

    def after_a_night_indoors(self) -> None:
        regions.set_counter(self.play.db, FATIGUE, 0)
