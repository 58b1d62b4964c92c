"""A player's table in the place of a bundled one."""

from dataclasses import replace

from soloterm.rules.errors import Refusal
from soloterm.rules.tables.coverage import first_flaw, totals
from soloterm.rules.tables.model import Row, Table
from soloterm.rules.tables.templates import outline, parts_of


def stand_in(bundled: Table, mine: Table) -> Table:
    """`mine` under the id of `bundled`.

    Rules act on outcome ids, so each must carry over: by roll if the dice agree and no row of mine
    straddles two outcomes, or else by position if the tables have as many rows.
    """
    rows = [_in_plain_words(row) for _, _, row in mine.spans()]
    fitted = replace(
        mine, id=bundled.id, rows=tuple(rows), kind=bundled.kind, unseen=bundled.unseen
    )
    same_scale = _scale(mine) == _scale(bundled)
    row_for_row = len(rows) == len(bundled.rows)
    if not any(row.id for row in bundled.rows):
        if mine.bare and row_for_row:
            return _on_the_dice_of(bundled, fitted)
        return replace(fitted, own_dice=not same_scale)

    if flaw := first_flaw(mine):
        raise Refusal(
            f"{mine.name} {flaw}, and the rules need one outcome for each roll of "
            f"{bundled.name}. Mend its rows first."
        )
    if same_scale and (by_roll := _ids_by_roll(bundled, fitted)):
        return replace(fitted, rows=by_roll, dice=bundled.dice if mine.bare else mine.dice)
    if row_for_row and same_scale and not mine.bare:
        pairs = zip(rows, bundled.rows, strict=True)
        return replace(fitted, rows=tuple(replace(row, id=old.id) for row, old in pairs))
    if row_for_row:
        return _on_the_dice_of(bundled, fitted)
    raise Refusal(
        f"The rules act on the rows of {bundled.name}, and those of {mine.name} do not line up "
        f"with them. Give it {len(bundled.rows)} rows in the same order (it has {len(rows)}), "
        f"or the same ranges on {bundled.dice}."
    )


def _scale(table: Table) -> tuple[int, int, int]:
    shown = totals(table.dice)
    return shown[0], shown[-1], len(shown)


def _in_plain_words(row: Row) -> Row:
    """Rules quote a row's text as it is, so the markup of its file must go."""
    template = row.template or row.text
    return replace(row, text=outline(parts_of(template)), template=template)


def _on_the_dice_of(bundled: Table, mine: Table) -> Table:
    rows = tuple(
        replace(row, min=old.min, max=old.max, id=old.id)
        for row, old in zip(mine.rows, bundled.rows, strict=True)
    )
    return replace(mine, dice=bundled.dice, rows=rows)


def _ids_by_roll(bundled: Table, mine: Table) -> tuple[Row, ...] | None:
    rows = []
    for low, high, row in mine.spans():
        ids = {old.id for start, end, old in bundled.spans() if start <= high and low <= end}
        if len(ids) != 1:
            return None
        rows.append(replace(row, id=ids.pop()))
    return tuple(rows) if {row.id for row in rows} == {row.id for row in bundled.rows} else None
