"""The books as /library lists them."""

from soloterm.features.books import shelf
from soloterm.rules.names import name_key, quoted
from soloterm.rules.text import counted
from soloterm.store.library import SHELVES, Kept

_KINDS = {"rules": "rulebook", "adventure": "adventure"}


def _as_kept(label: shelf.Label) -> Kept:
    size = counted(label.pages, "page") if label.pages else counted(label.sections, "section")
    line = "/lookup in:" if label.use == "rules" else "/adventure "
    detail = f"{size}, from {label.file}"
    return Kept(_KINDS[label.use], label.title, None, detail, line + quoted(label.title))


@SHELVES.add
class Books:
    def every(self) -> list[Kept]:
        return [_as_kept(label) for label in shelf.labels()]

    def called(self, typed: str) -> Kept | None:
        return next((each for each in self.every() if name_key(each.name) == name_key(typed)), None)

    def forget(self, kept: Kept) -> None:
        if kept.kind in _KINDS.values():
            shelf.forget(kept.name)
