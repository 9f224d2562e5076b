"""Rows of words, for a terminal or for a notebook."""

from collections.abc import Sequence
from typing import NamedTuple

Row = Sequence[str]


class Table(NamedTuple):
    """Rows, maybe with headings for their columns, and a line above and below."""

    rows: Sequence[Row]
    headings: Row = ()
    above: str = ""
    below: str = ""

    def text(self) -> str:
        rows = [self.headings, *self.rows] if self.headings and self.rows else self.rows
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        marks = [">" if side == "right" else "<" for side in self._sides()]
        line = "  ".join(f"{{:{mark}{width}}}" for mark, width in zip(marks, widths, strict=True))
        lines = "\n".join(line.format(*row).rstrip() for row in rows)
        return "\n\n".join(filter(None, [self.above, lines, self.below]))

    def html(self) -> str:
        from html import escape

        sides = self._sides()

        def markup(row: Row, tag: str) -> str:
            cells = (
                f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
                for cell, side in zip(row, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head = markup(self.headings, "th") if self.headings and self.rows else ""
        body = "".join(markup(row, "td") for row in self.rows)
        above, below = (each and f"<p>{escape(each)}</p>" for each in (self.above, self.below))
        return f"{above}<table><thead>{head}</thead><tbody>{body}</tbody></table>{below}"

    def _sides(self) -> list[str]:
        """Return the side that each column keeps to: the right, if it has only numbers."""
        columns = ("".join(column).replace(",", "") for column in zip(*self.rows, strict=True))
        return ["right" if column.isdigit() else "left" for column in columns]


class ShownAsTable:
    """A result that prints as its table, and shows as one in a notebook."""

    def table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()
