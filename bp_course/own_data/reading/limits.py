"""How large a file and a table may be."""

from bp_course.language import _

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
SPARE_ROWS = 100  # titles, a header and footnotes do not count towards the limit


def fits(rows: int, columns: int) -> bool:
    """Whether a sheet with this many `rows` and `columns` is within the limits."""
    return rows <= MAX_ROWS + SPARE_ROWS and rows * columns <= MAX_CELLS


def check_size(rows: int, columns: int) -> None:
    """Refuses a sheet with too many `rows` or `columns`."""
    if not fits(rows, columns):
        raise ValueError(
            _("The table is beyond the limit of {max_rows:,} rows and {max_cells:,} cells.").format(
                max_rows=MAX_ROWS, max_cells=MAX_CELLS
            )
        )
