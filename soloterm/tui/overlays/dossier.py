"""The dossier of an element, hero or thread: a page to follow from link to link, and to edit."""

import asyncio
from functools import partial

from rich.text import Text

from soloterm.engine.registry import Call
from soloterm.engine.reply import Jump
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.store import history
from soloterm.story.lists.views import dossier as views
from soloterm.story.lists.views.dossier import Detail, Section
from soloterm.tui.keys import Key
from soloterm.tui.other_windows import refuse_if_outdated
from soloterm.tui.overlays.dossier_page import DossierPage
from soloterm.tui.overlays.editable import Editable

_FIRST_ENTRIES = 200
"""How many entries are read before the page shows. Older ones follow in the background."""
_SECONDS_TO_DRAW = 0.05
"""How long the background reading waits, since a busy thread would hold up the first drawing."""


class DossierOverlay(Editable):
    def open(self, uid: str) -> None:
        self._trail: list[DossierPage] = []  # the pages that led here, and last this one
        self._editing = None
        self._problem = ""
        self.visit(uid)

    @property
    def _page(self) -> DossierPage:
        return self._trail[-1]

    @property
    def _selected_row(self) -> int:
        return self._page.selected

    def visit(self, uid: str) -> None:
        """Go on to another dossier, from which ← comes back."""
        if self._editing or (self._trail and uid == self._page.dossier.uid):
            return
        if found := self.host.game.view(views.dossier_by_uid, uid, _FIRST_ENTRIES):
            self._trail.append(DossierPage(found, self._names_in))
            self._update()

    def _names_in(self, text: str) -> list[str]:
        return self.host.game.view(views.names_in, text)

    def load(self, game: Game) -> None:
        """Read the page afresh. If its subject has gone, the page before it takes its place."""
        while self._trail:
            if found := game.view(views.dossier_by_uid, self._page.dossier.uid, _FIRST_ENTRIES):
                self._page.show(found)
                self._update()
                return
            self._trail.pop()
        self.host.main.uncover()

    def _update(self) -> None:
        self._read_at = self.host.game.view(history.latest_step)
        self.label(" › ".join(shorten(page.dossier.name, 24) for page in self._trail[-3:]))
        self._move(0)
        if not self._page.dossier.whole:
            self.run_worker(self._read_the_rest(self._page), exclusive=True, exit_on_error=False)

    async def _read_the_rest(self, page: DossierPage) -> None:
        path = self.host.game.path

        def read() -> views.Dossier | None:
            with Game.open(path) as game:
                return game.view(views.dossier_by_uid, page.dossier.uid)

        begun_with = page.dossier
        await asyncio.sleep(_SECONDS_TO_DRAW)
        reading = asyncio.get_running_loop().run_in_executor(None, read)
        await asyncio.wait([reading])
        with self.host.responding():
            if (found := reading.result()) and page.dossier is begun_with:
                page.show(found)
                self.redraw()

    def _back(self) -> None:
        self._trail.pop()
        self.load(self.host.game)

    def _move(self, by: int) -> None:
        self._page.move(by)
        self._named = self.host.game.view(views.others_in, self._page.dossier, self._page.chosen)
        self._problem = ""
        self.redraw()

    def page_keys(self) -> dict[str, Key]:
        next_part = Key("next part", lambda: self._move(self._page.to_next_section()))
        return self._following() | self._changing() | {"tab": next_part}

    def _following(self) -> dict[str, Key]:
        chosen, keys = self._page.chosen, {}
        if chosen.scene is not None:
            keys["enter"] = Key("journal", partial(self._jump, Jump(chosen.scene, chosen.entry)))
        if chosen.travel:
            keys["enter"] = Key("travel there", partial(self._travel, chosen.travel))
        for number, (name, uid) in enumerate(self._named[:9], 1):
            key = str(number) if "enter" in keys else "enter"
            keys[key] = Key(shorten(name, 14), partial(self.visit, uid))
        if self._named:
            keys["right"] = Key("", partial(self.visit, self._named[0][1]))
        if len(self._trail) > 1:
            keys |= {"left": Key("back", self._back), "backspace": Key("", self._back)}
        return keys

    def _travel(self, command: str) -> None:
        self.host.main.uncover()
        self.host.follow(command)

    def _jump(self, jump: Jump) -> None:
        refuse_if_outdated(self.host.game, jump, self._read_at)
        self.host.main.uncover()
        self.host.follow(jump)
        self.host.main.come_back_to(self)

    def _changing(self) -> dict[str, Key]:
        about, chosen = self._page.dossier, self._page.chosen
        name, keys = quoted(about.name), {}
        notes = partial(self._in_editor, f"/note {about.address}")
        match chosen.section:
            case Section.HEAD if about.is_element and not about.is_hero:
                keys["e"] = Key("kind", partial(self._ask_value, "kind", about.kind))
            case Section.HEAD | Section.SHEET if about.is_hero:
                keys["g"] = Key("roll again", partial(self._in_editor, f"/generate {name}"))
            case Section.FIELDS:
                keys["e"] = Key("edit", partial(self._ask_value, chosen.label, chosen.text))
                keys["delete"] = Key("remove", partial(self._set_value, chosen.label, ""))
                keys["g"] = Key("roll again", f"/generate {name} again:{chosen.label}")
            case Section.UNROLLED:
                keys["enter"] = Key("roll", f"/generate {name} again:{chosen.text}")
                keys["g"] = Key("", f"/generate {name} again:{chosen.text}")
                keys["e"] = Key("write", partial(self._ask_value, chosen.text, ""))
            case Section.ALIASES:
                keys["delete"] = Key("remove", f"/alias {name} {quoted(chosen.text)} off")
            case Section.RELATIONS if chosen.relation:
                reword = partial(self._reword, chosen)
                keys["e"] = Key("edit", partial(self._ask, "Words", chosen.relation[1], reword))
                keys["delete"] = Key("remove", f"{_relate(*chosen.relation)} off")
            case Section.NOTES:
                keys["e"] = Key("edit", notes)
            case Section.FACTS | Section.ANSWERS:
                keys["e"] = Key("edit", partial(self._in_editor, f"/edit {chosen.entry}"))
        if about.is_element:
            keys["f"] = Key("field", partial(self._ask, "Field (key: value)", "", self._add_field))
            keys["r"] = Key("relate", partial(self._ask, about.name, "", self._add_relation))
            keys["a"] = Key("alias", partial(self._ask, "Also called", "", self._add_alias))
        return keys | {"n": Key("notes", notes), "undo": Key("", "/undo")}

    def _in_editor(self, command: str) -> None:
        refuse_if_outdated(self.host.game, command, self._read_at)
        self._follow_and_return(Key("", command))

    def _ask_value(self, key: str, value: str) -> None:
        self._ask(key, value, partial(self._set_value, key))

    def _set_value(self, key: str, value: str) -> None:
        name = self._page.dossier.name
        call = Call("element", {"name": name, key: value})
        self.host.play_call(call, f"/element {name} {key}:{quoted(value)}")

    def _add_field(self, typed: str) -> None:
        key, _, value = (part.strip() for part in typed.partition(":"))
        if not (key and value) or key.lower() == "name":
            raise Refusal(
                "Type a field as a key, a colon and a value, as in home: Gullwick. The key cannot "
                "be name."
            )
        self._set_value("-".join(key.lower().split()), value)

    def _add_alias(self, typed: str) -> None:
        self._play(f"/alias {quoted(self._page.dossier.name)} {quoted(typed)}")

    def _add_relation(self, typed: str) -> None:
        self._play(f"/relate {quoted(self._page.dossier.name)} {typed}")

    def _reword(self, chosen: Detail, words: str) -> None:
        if chosen.relation:
            source, was, target = chosen.relation
            self._play(f"{_relate(source, words, target)} was:{quoted(was)}")

    def draw(self, width: int, height: int) -> list[Text]:
        foot = self._foot(width, "" if self._page.dossier.whole else "Reading earlier entries …")
        return self._page.draw(width, height - len(foot)) + foot


def _relate(source: str, words: str, target: str) -> str:
    return f"/relate {quoted(source)} {quoted(words)} {quoted(target)}"
