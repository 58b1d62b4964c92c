"""What the journey's commands share: weather, passing watches, events and encounters."""

from dataclasses import dataclass, field, replace

from soloterm.content.bestiary import every_beast, families, find_beast
from soloterm.engine.game_rules import game_rules
from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of
from soloterm.engine.reply import Offer, Reply
from soloterm.features.overland.commands.entering import open_land
from soloterm.features.overland.models import DAY_TOLD, FATIGUE, WEATHER, counter_value, set_counter
from soloterm.features.overland.records import DayRecord, Deed, deeds_in_words, passage, sentence
from soloterm.features.overland.rules.hexes import TERRAINS
from soloterm.features.overland.rules.journey import Weather, roll_weather
from soloterm.features.overland.views import known_weather
from soloterm.rules.answer import Answer
from soloterm.rules.appearing import Monster, from_row
from soloterm.rules.names import name_key, quoted
from soloterm.rules.tables.rolling import draw
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.story_time import now
from soloterm.story.fights.commands import foes
from soloterm.story.oracles.commands import meetings
from soloterm.story.oracles.commands.games import roll_event
from soloterm.story.oracles.commands.meetings import NAME_OR_REACT, EncounterArgs
from soloterm.story.time.commands import passing
from soloterm.story.time.views import date_in_words, now_in_words, season

_ENTRIES_SEARCHED = 40
"""How far back to look for an earlier part of the same day."""


def daylight_left(play: Play) -> int:
    """The watches that can be spent today with one still left for camp."""
    return now(play.db).watches_left - 1


def night_warning(play: Play, watches: int) -> str:
    """For a preview: what it means to spend these watches without a camp."""
    nights = now(play.db).after(watches).day - now(play.db).day
    if not nights:
        return ""
    cost = f": +{nights} fatigue" if play.setting(FATIGUE) == "on" else ""
    return f"no camp tonight{cost}"


@dataclass
class Outing:
    """One line of a journey, which may take many watches. It gathers what the reply will say."""

    play: Play
    lines: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    needs_player: bool = False
    """Something has happened that the party should not just walk on from."""
    is_short_of_food: bool = False
    """There is too little for tomorrow, which stops a journey of several hexes."""
    headline: str = ""

    def __post_init__(self) -> None:
        passing.start(self.play)

    def weather(self) -> Weather:
        """Today's weather, which is rolled the first time that it is needed."""
        play = self.play
        if known := known_weather(play.db):
            return known
        last = WEATHER.get(play.db) or Weather()
        rolled = roll_weather(now(play.db).day, season(play.db), last, play.dice, play.tables)
        WEATHER.set(play.db, rolled)
        self.outcomes.append(rolled.kind)
        self.lines.append(sentence(f"{self._date()} · {rolled.words}"))
        return rolled

    def tire(self, cause: str) -> str:
        """Add a fatigue, and give the cause with the new number."""
        if self.play.setting(FATIGUE) == "off":
            return cause
        fatigue = counter_value(self.play.db, FATIGUE) + 1
        set_counter(self.play.db, FATIGUE, fatigue)
        return f"{cause.rstrip('.')}; fatigue {fatigue}"

    def spend(self, watches: int) -> None:
        """Spend some of what is left of today, on anything but camp."""
        if watches > daylight_left(self.play):
            self.tell(Deed("no-camp", self.tire("no camp tonight")))
        self.pass_time(watches)

    def pass_time(self, watches: int) -> None:
        last = journal.latest(self.play.db)
        told = passing.advance(self.play, watches)
        self.lines += told
        # What falls due gets an entry. A clock that only ticks does not, and stops nobody.
        if told and journal.latest(self.play.db) != last:
            self.needs_player = True

    def tell(self, deed: Deed, *outcomes: str) -> None:
        """Add a deed to today's passage. After any other entry, the day goes on in a new one."""
        play, ids = self.play, [deed.kind, *outcomes]
        self.outcomes += ids
        self.headline = deeds_in_words((replace(deed, news=()),)).rstrip(".")
        self.lines.append(deeds_in_words((deed,)))
        recent = journal.latest(
            play.db, scene=play.scene_for(Part.TURN).number, count=_ENTRIES_SEARCHED
        )
        if recent and (so_far := self._as_today(recent[0])):
            entry, grown = recent[0], replace(so_far, deeds=(*so_far.deeds, deed))
            is_edited = entry.text != passage(so_far)
            text = f"{entry.text} {deeds_in_words((deed,))}" if is_edited else passage(grown)
            play.extend(entry, text, ids, grown)
            return
        day = DayRecord(now(play.db).day, deeds=(deed,))
        if not any(map(self._as_today, recent)):
            weather = known_weather(play.db) or Weather()
            day = replace(day, date=self._date(), weather=weather.words)
        play.record(Part.TURN, passage(day), kind=DAY_TOLD, outcomes=ids, record=day)

    def reply(self, asked: str) -> Reply:
        return Reply(
            "\n".join([*self.lines, f"It is now {now_in_words(self.play.db)}."]),
            self.outcomes,
            asked=asked,
            headline=self.headline,
            offers=list(dict.fromkeys(self.offers)),
            pane="map" if open_land(self.play) else "",
        )

    def _date(self) -> str:
        db = self.play.db
        return f"{date_in_words(db, now(db).day)}, {season(db)}"

    def _as_today(self, entry: Entry) -> DayRecord | None:
        record = entry.read_record() if entry.kind == DAY_TOLD else None
        if isinstance(record, DayRecord) and record.day == now(self.play.db).day:
            return record
        return None


_LONGEST_NAME = 40
"""A longer row of a player's table is a description, and no name for a foe."""


def _roll_encounter(play: Play, terrain: str) -> tuple[Answer, list[Offer]]:
    """Roll what is met, with offers to react or fight. A player's own table always comes first."""
    terrain = terrain if terrain in TERRAINS else "plains"
    table = f"overland/{terrain}-encounters"
    is_ours = table not in play.tables.stand_ins
    rules = game_rules(play)
    if is_ours and (own := rules.own_foe()):
        return own
    if is_ours and foes.game_foes(play):  # our terrain tables name foes that the game lacks
        return meetings.one_of_the_games_foes(play)
    of_the_family = f"overland/{terrain}-{foes.family_in_use(play)}"
    if is_ours and play.tables.get(of_the_family):
        table = of_the_family
    drawn = draw(play.tables, table, play.dice)
    if drawn.gap:
        return Answer(drawn.text, total=drawn.total), []
    known = [Monster(beast.name, beast.hd, beast.appearing) for beast in every_beast()]
    heroes = len(foes.heroes_up(play))
    met = from_row(drawn.text, [*known, *foes.known_monsters(play)], heroes, play.dice.unseen())
    beast = find_beast(met.name)
    answer = Answer(met.text, total=drawn.total, note=beast.about if beast else "")
    if beast:
        creature = replace(drawn, text=met.text, id=name_key(beast.name))
        answer = families()[beast.family].announce(creature, play.dice, play.tables) or answer
    if not 0 < len(met.name) <= _LONGEST_NAME:
        return answer, [*reversed(NAME_OR_REACT)]
    fight, react = meetings.face_to_face(play, met)
    if rules.foes_need:
        fight = Offer(f"/foe {quoted(met.name)} {rules.foes_need}", fight.label)
    if foes.is_animal(met.name):
        flee = Offer(f"Do we get away from the {met.name}?", "flee")
        return answer, [flee, fight] if foes.outmatches(play, met) else [fight, flee]
    return answer, [fight] if foes.is_mindless(met.name) else [react, fight]


@instead_of("encounter", when=lambda play: open_land(play) is not None)
def encounter_on_a_hex(play: Play, args: EncounterArgs) -> Reply:
    """Roll what you meet in this hex's terrain, or a row of any table."""
    here = open_land(play)
    if here is None or args.table or args.using:
        return meetings.encounter(play, args)
    answer, offers = _roll_encounter(play, here.terrain)
    reply = play.consult("encounter", "Encounter", here.terrain, answer)
    reply.offers = offers
    return reply


def roll_journey_event(outing: Outing, terrain: str) -> tuple[list[str], list[str]]:
    """Roll the event d6, and give its sentence and outcome id, or neither if events are off.

    Only that die takes a typed face. The words are picked for the player, as a room's are.
    """
    play = outing.play
    if play.setting("events") != "on":
        return [], []
    kind = draw(play.tables, "overland/event", play.dice).id
    if kind == "encounter":
        met, offers = _roll_encounter(play, terrain)
        outing.offers[:0] = offers
        outing.needs_player = True
        return [f"Encounter: {met.text}"], [kind]
    words = draw(play.tables, f"overland/event-{kind}", play.dice.unseen()).text
    return [outing.tire(words) if kind == "exhaustion" else words], [kind]


def tell_with_event(outing: Outing, deed: Deed, terrain: str) -> None:
    news, outcomes = roll_journey_event(outing, terrain)
    outing.tell(replace(deed, news=(*deed.news, *news)), *outcomes)


def roll_hex_event(outing: Outing) -> None:
    """Roll One Page's event for entering a hex, if the journey's own events are set to off."""
    play = outing.play
    if play.setting("events") != "off":
        return
    rolled = draw(play.tables, "one-page-1.6/hex-event", play.dice).id
    outing.outcomes.append(rolled)
    if rolled == "random-event":
        event = roll_event(play)
        outing.lines.append(event.text)
        outing.outcomes += event.outcomes
        outing.offers[:0] = [*event.offers, Offer("/scene ", "play it as a scene")]
        outing.needs_player = True
