"""What every fitted model does: it reads new rows, says which lie outside its training, and saves itself."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, is_dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from bp_course.files import FilePath, write_whole
from bp_course.language import N_, _, sentences
from bp_course.own_data.tables.notes import SHOWN, clauses
from bp_course.own_data.time import DAY, DAY_ZERO, DateOrderError
from bp_helpers import Array

from .columns import Input, encode, name_cells, require_columns

FORMAT, VERSION = "bp-course forecast model", 2  # not translated
DOUBTFUL_DATE = N_("`new` has a date whose day and month could be swapped. Write a date as 2024-01-31.")


@dataclass(frozen=True, eq=False, repr=False)
class Reader:
    """Reads new rows as the training rows were read, given their `inputs`."""

    inputs: list[Input]

    def as_rows(self, new: Any) -> pd.DataFrame:
        """A copy of `new` as a table. Without column names, it must hold the inputs in their order."""
        names = [column.name for column in self.inputs]
        if isinstance(new, pd.Series):
            new = new.to_frame() if new.name in names else new.to_dict()
        if isinstance(new, Mapping):
            new = pd.DataFrame(new if any(map(np.ndim, new.values())) else [new])
        if not isinstance(new, pd.DataFrame):
            new = pd.DataFrame(new if np.iterable(new) and not isinstance(new, str) else [new])
            new = new.reindex(columns=range(len(names))) if new.empty else new
            new = new.T if len(names) > 1 and list(new) == [0] else new  # a flat list is then one row
            new = new.set_axis(names, axis=1) if list(new) == list(range(len(names))) else new
        new = new.copy()
        new.attrs = {}
        for level, name in enumerate(new.index.names):  # an index of times may stand for its column
            name = "date" if name is None and isinstance(new.index, pd.DatetimeIndex | pd.PeriodIndex) else name
            if name is not None and name not in new:
                new[name] = new.index.get_level_values(level)
        require_columns(new, names, "new")
        return new

    def encoded(self, rows: pd.DataFrame) -> Array:
        """The numbers that the networks take for `rows`."""
        return encode(self.inputs, self._read(rows))

    def outside(self, new: Any) -> pd.DataFrame:
        """How far each input lies outside its training range.

        Parameters
        ----------
        new : DataFrame, dict of columns, or list of rows
            The rows to check.

        Returns
        -------
        pandas.DataFrame
            In widths of that range: 0 is inside, 0.5 is half a width outside, and infinity is an unknown label.
        """
        rows = self._read(self.as_rows(new))
        return pd.DataFrame({column.name: column.beyond(rows[column.name]) for column in self.inputs}, rows.index)

    def range_notes(self, rows: pd.DataFrame) -> list[str]:
        """A note that names the inputs of `rows` that lie outside the training range, if any do."""
        parts, outside = [], self.outside(rows)
        strays = [column for column in self.inputs if outside[column.name].any()]
        for column in strays[:SHOWN]:
            beyond = outside[column.name]
            cells, seen = name_cells(beyond.to_frame() > 0), column.describe_seen()
            if np.isinf(beyond.max()):
                parts.append(
                    _("{cells}, with {cell!r} in place of {seen}").format(
                        cells=cells, cell=str(rows[column.name].iloc[beyond.argmax()]), seen=seen
                    )
                )
            else:
                parts.append(
                    _("{cells}, by up to {percent:.0f}% of the range {seen}").format(
                        cells=cells, percent=np.ceil(100 * beyond.max() - 1e-09), seen=seen
                    )
                )
        parts += [_("{count:,} more inputs").format(count=len(strays) - SHOWN)] * (len(strays) > SHOWN)
        return (
            [_("Outside what training saw, so less certain: {inputs}.").format(inputs=clauses(parts))] if parts else []
        )

    def _read(self, rows: pd.DataFrame) -> pd.DataFrame:
        try:
            read = pd.DataFrame({column.name: column.read(rows[column.name]) for column in self.inputs}, rows.index)
        except DateOrderError:
            raise ValueError(_(DOUBTFUL_DATE)) from None
        if read.isna().any(axis=None):
            problem = _("`new` has a missing or unreadable value: {cells}.").format(cells=name_cells(read.isna()))
            in_a_date = any(column.kind == "date" and read[column.name].hasnans for column in self.inputs)
            raise ValueError(sentences(problem, _("Write a date as 2024-01-31.") if in_a_date else ""))
        return read


@dataclass(frozen=True, eq=False, repr=False)
class Model(Reader, ABC):
    """A fitted model, which predicts the columns `targets` from the columns `inputs`."""

    targets: list[Any]
    KIND: ClassVar[str]  # its name in a saved file

    def __repr__(self) -> str:
        return _("A model that predicts {targets} from {inputs}.").format(
            targets=self.targets, inputs=[column.name for column in self.inputs]
        )

    @abstractmethod
    def predict(self, new: Any, *, quiet: bool = False) -> pd.DataFrame:
        """A row for each row of `new`, and a column for each target. Unless `quiet`, it names unusual inputs."""

    @abstractmethod
    def check(self) -> bool:
        """Whether its numbers give a prediction. Those in a damaged file may not."""

    def example(self) -> pd.DataFrame:
        """One row of inputs that training saw."""
        cells = {column.name: column.seen[0] for column in self.inputs}
        dates = {column.name: DAY_ZERO + DAY * column.seen[0] for column in self.inputs if column.kind == "date"}
        return pd.DataFrame([cells | dates])

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the model, with its scaling, as JSON that `load_model` reads.

        Parameters
        ----------
        path : str or path
            The file to write.
        overwrite : bool, default False
            Whether to replace a file that has other content.
        """
        saved = {"format": FORMAT, "version": VERSION, "kind": self.KIND, **self.saved_fields()}
        text = json.dumps(saved, default=_as_plain_data, ensure_ascii=False, allow_nan=False)
        write_whole(path, f"{text}\n".encode(), overwrite)

    def saved_fields(self) -> dict[str, Any]:
        """What a saved file holds, besides its format."""
        return dict(vars(self))

    def per_target(self, columns: list[Array], index: pd.Index) -> pd.DataFrame:
        """A table with this `index`, and one of `columns` for each target."""
        return pd.DataFrame(np.transpose(columns), index.copy(), list(self.targets))


def _as_plain_data(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
