"""Text whose cells are set apart by runs of spaces and tabs, where an empty cell leaves no mark."""

import re
from collections import Counter

WORD = re.compile(r'"[^"]*"(?!\S)|\S+')


def split_at_spaces(lines: list[str]) -> tuple[list[list[str]], set[int]]:
    """The cells of `lines`, and the numbers of the short rows whose cells could not be placed under their columns."""
    rows = [[word.strip('"') for word in WORD.findall(line)] for line in lines]
    width = max(Counter(len(row) for row in rows if row and row[0][:1] != "#").most_common(1), default=(0, 0))[0]
    lines = list(lines)
    for place, line in enumerate(lines):
        if line.startswith("#"):  # a comment is one cell, unless it names the columns
            is_header = not "".join(lines[place + 1 : place + 2]).startswith("#")
            if is_header and len(names := WORD.findall(line[1:])) == width:
                lines[place], rows[place] = " " + line[1:], names
            elif not (is_header and len(rows[place]) == width):
                lines[place], rows[place] = "#", [line]
    short = [place for place, row in enumerate(rows) if 0 < len(row) < width]
    if not short:
        return rows, set()
    full = [_spans(line) for line, row in zip(lines[:1000], rows, strict=False) if len(row) == width]
    # Cells line up by their left or their right ends.
    edges = [{edge for spans in full for edge in _edges(spans[column])} for column in range(width)]
    unplaced = set()
    for place in short:
        homes = [[at for at in range(width) if edges[at] & _edges(span)] for span in _spans(lines[place])]
        columns = [home[0] for home in homes if len(home) == 1]
        if len(set(columns)) == len(homes) and columns == sorted(columns):
            cells = dict(zip(columns, rows[place], strict=True))
            rows[place] = [cells.get(column, "") for column in range(columns[-1] + 1)]
        else:
            unplaced.add(place + 1)
    return rows, unplaced


def _spans(line: str) -> list[tuple[int, int]]:
    return [word.span() for word in WORD.finditer(line.expandtabs())]


def _edges(span: tuple[int, int]) -> set[int]:
    return {span[0], -span[1]}
