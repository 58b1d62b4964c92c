"""Ironsworn's rules for a sheet: impacts, shared meters, and losses below a meter's minimum."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

from soloterm.engine.reply import Offer
from soloterm.engine.sheet_rules import SHEET_RULES, SheetRules
from soloterm.features.ironsworn.commands.move_reading import move_offer, was_just_made
from soloterm.features.ironsworn.commands.track_lookup import last_move
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules import assets
from soloterm.features.ironsworn.rules.abilities import FOCUS
from soloterm.features.ironsworn.rules.book import Books
from soloterm.rules.characters.sheet import Condition, Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key, quoted
from soloterm.rules.text import counted, shorten
from soloterm.store.models.fights import Party
from soloterm.store.tracked_rows import Touched

_ENDURED_BY = {"health": "Endure Harm", "spirit": "Endure Stress"}
_UNPREPARED = Offer("/condition all unprepared", "mark unprepared")


@SHEET_RULES.add
class IronswornRules(SheetRules):
    usual_numbers = ("xp",)
    harm_meter = "health"

    @cached_property
    def books(self) -> Books:
        return in_use(self.play.db)

    def condition_names(self) -> list[str]:
        return list(assets.known_impacts(self.books))

    def is_shared(self, meter: str) -> bool:
        declared = self.books.rules.condition_meters.get(meter)
        return declared.shared if declared else meter == "supply"

    def before_count(self, sheet: Sheet, key: str, change: int) -> None:
        if key not in sheet.meters:
            return
        name, bounds, wanted = quoted(sheet.name), sheet.meters[key], sheet.number(key) + change
        impact = assets.preventing_recovery(self.books, sheet, key)
        if change > 0 and impact:
            raise Refusal(
                f"{sheet.name} is {impact}, so {key} cannot rise. Clear it with /condition {name} "
                f"{impact} off, or overrule with /hero {name} {key}:{bounds.nearest(wanted)}"
            )
        excess = bounds.least - wanted
        if change < 0 and key == "supply" and excess >= 0:
            self._out_of_supply(sheet, excess, is_unprepared=bool(impact))
        elif change < 0 and key in _ENDURED_BY:
            self._endure(sheet, _ENDURED_BY[key], excess)
        elif change < 0 and excess > 0 and key == "momentum":
            self._setback(sheet, excess)
        if change < 0 and key != "supply" and self._owes_unprepared(sheet):
            self.play.offers.insert(0, _UNPREPARED)

    def _owes_unprepared(self, sheet: Sheet) -> bool:
        has_none = "supply" in sheet.meters and sheet.number("supply") == 0
        return has_none and not assets.preventing_recovery(self.books, sheet, "supply")

    def _setback(self, sheet: Sheet, excess: int) -> None:
        """Past the least momentum, Starforged clears one unit of progress, whatever the loss."""
        units = 1 if self.books.has_legacies else excess
        self.play.remarks.append(
            f"The other {excess} comes off another meter, or a track loses "
            f"{counted(units, 'unit')} of progress: /mark NAME -{units}"
        )
        self._offer_losses(sheet, excess, ["health", "spirit", "supply"])
        self.play.offers += [
            Offer(f"/mark {quoted(track.name)} -{units}", f"rub out on {shorten(track.name, 24)}")
            for track in reversed(tracks.open_tracks(self.play.db))
            if track.ticks
        ]

    def _endure(self, sheet: Sheet, name: str, excess: int) -> None:
        """Offer Endure Harm or Endure Stress after a loss, unless that move caused the loss."""
        move = self.books.move_by_key(name.lower().replace(" ", "_"))
        last = last_move(self.play)
        is_given_back = last is not None and FOCUS in last[1].abilities and last[1].result == "miss"
        is_due = not is_given_back and (move is None or not was_just_made(self.play, move))
        if excess > 0:
            then = f" Then {name}." if is_due else ""
            self.play.remarks.append(f"The other {excess} comes off momentum.{then}")
            self._offer_losses(sheet, excess, ["momentum"])
        if move and is_due:
            self.play.offers.append(move_offer(self.play, move, sheet))

    def _out_of_supply(self, sheet: Sheet, excess: int, is_unprepared: bool) -> None:
        """The rest of the loss is offered first, and taking it offers the impact."""
        if not is_unprepared:
            self.play.remarks.append("With no supply left, mark unprepared.")
            self.play.offers += [] if excess else [_UNPREPARED]
        if excess:
            self.play.remarks.append(f"The other {excess} comes off another meter.")
            self._offer_losses(sheet, excess, ["momentum", "health", "spirit"])

    def _offer_losses(self, sheet: Sheet, loss: int, meters: list[str]) -> None:
        self.play.offers += [
            Offer(f"/count {meter} -{loss} who:{quoted(sheet.name)}", f"-{loss} {meter}")
            for meter in meters
        ]

    def after_line(self, touched: Sequence[Touched]) -> None:
        party = Party.of(self.play.db)
        before = deepcopy(party.heroes)
        living = [sheet for sheet in party.heroes if sheet.status != "dead"]
        for sheet in living if len(living) > 1 else ():
            row = party.stored_heroes.row_of(sheet)
            for change in (each for each in touched if each.row is row):
                self._share(change, sheet, [other for other in living if other is not sheet])
        for sheet in party.heroes:
            self._bound_momentum(sheet, living)
        if party.heroes != before:
            party.save()

    def _share(self, change: Touched, sheet: Sheet, others: list[Sheet]) -> None:
        """Give a new hero the shared meters and impacts, or copy a hero's change to the others."""

        def moved(reading: str) -> bool:
            return change.before is None or (
                change.before.get(reading) != (change.after or {}).get(reading)
            )

        source, takers = (others[0], [sheet]) if change.before is None else (sheet, others)
        meters = [key for key in source.meters if self.is_shared(key) and moved(f"stat {key}")]
        shared = [
            name for name, impact in assets.known_impacts(self.books).items() if impact.shared
        ]
        for taker in takers:
            for key in meters:
                if key in taker.meters and taker.stats[key] != source.stats[key]:
                    taker.stats[key] = taker.meters[key].nearest(source.number(key))
                    self.play.remarks.append(f"The party shares {key}: {source.stats[key]}.")
            for name in shared:
                is_marked = name in assets.marked_impacts(self.books, source)
                rest = [held for held in taker.conditions if held.name.casefold() != name]
                differs = is_marked != (len(rest) < len(taker.conditions))
                if differs and moved(f"condition {name_key(name)}"):
                    taker.conditions = [*rest, Condition(name)] if is_marked else rest
                    self.play.remarks.append(f"The party shares {name}.")

    def _bound_momentum(self, sheet: Sheet, party: list[Sheet]) -> None:
        bounds = sheet.meters.get("momentum")
        most = assets.most_momentum(self.books, sheet, party)
        if bounds and bounds.most != most:
            sheet.meters["momentum"] = replace(bounds, most=most)
            sheet.stats["momentum"] = min(most, sheet.number("momentum"))
            reset = assets.momentum_reset(self.books, sheet, party)
            self.play.remarks.append(
                f"{sheet.name}'s momentum is at most {most}, and resets to {reset}."
            )
