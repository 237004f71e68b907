"""The one reader of the tables that people save: data files, reward tables and rosters."""

import csv
import io
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_tui.inputs.amounts import Numbers, read_numbers
from bandit_tui.inputs.cells import is_missing, number_reader, tidy
from bandit_tui.inputs.coding import WORD, Coded, code_bytes, uncut
from bandit_tui.inputs.errors import InputError, quoted, unknown
from bandit_tui.inputs.files import read_text
from bandit_tui.inputs.typed import plain_text

LARGEST_TABLE, MOST_ROWS = 200 * 10**6, 5 * 10**6
SUFFIXES, WORKBOOKS = (".csv", ".tsv"), (".xlsx", ".xls", ".ods", ".numbers")
SAVE_AS = "save it as CSV UTF-8"
# The header and the separator are looked for in this many rows.
SAMPLE = 200
FILLER = b",; \t"
EMPTY_ROW = re.compile(rb"\n[%s]+(?=\n|\Z)" % FILLER)

Columns = Mapping[int, Coded | Numbers]


class TooManyValues(InputError):
    """A column has more distinct values than it may."""


class DataFile:
    """A CSV file with a header. Columns and data rows count from 0. `wanted` is a name that the header should have."""

    def __init__(self, path: Path, wanted: str = "") -> None:
        self.path, self._content = path, _text_of(path).encode()
        every = np.frombuffer(self._content, np.uint8)
        breaks = every[:-1] == ord("\n")
        self._lines, emptied = int(np.count_nonzero(breaks)), 0
        if self._lines > MOST_ROWS + SAMPLE:
            raise InputError(f"{path}: the file has more than {MOST_ROWS:,} rows")
        # Each line's first byte is quicker to look at than the whole file is to search.
        initials = every[1:].compress(breaks).tobytes()
        if any(it in initials for it in FILLER):
            self._content, emptied = EMPTY_ROW.subn(b"\n", self._content)
        # numpy reads a file that it opens itself in blocks, and anything else a line at a time.
        self._rereadable = not emptied and path.suffix.lower() in SUFFIXES and path.is_file()
        readings = [(mark, list(islice(self._rows(mark), SAMPLE))) for mark in "\t;,"]
        self._separator, rows = max(readings, key=lambda it: _usual_width(it[1])[1])
        if len(rows) < 2:
            raise InputError(f"{path}: the file needs a row of column names, and rows of data under it")
        at = _header_among(rows, wanted)
        (self._header_line, names), self.sample = rows[at], [cells for _, cells in rows[at + 1 :]]
        self.names = list(map(tidy, names))
        if not self.sample:
            raise InputError(f"{path}: there are no rows under the column names")

    def _opened(self, encoding: str) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._content), encoding)

    def _rows(self, separator: str, after: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with its last line's number. This is slow, so it serves samples and errors."""
        reader = csv.reader(self._opened("utf-8"), delimiter=separator)
        try:
            yield from ((reader.line_num, cells) for cells in reader if cells and reader.line_num > after)
        except csv.Error:
            raise InputError(
                f"{self.path}, line {reader.line_num}: a cell is enormous; is a quote left open?"
            ) from None

    def column(self, name: str) -> int:
        """The column of this name, in any letter case."""
        found = [at for at, it in enumerate(self.names) if it == tidy(name)]
        found = found or [at for at, it in enumerate(self.names) if it.casefold() == tidy(name).casefold()]
        if len(found) != 1:
            problem = f"two columns are called {quoted(name)}" if found else unknown("column", name, self.names[:100])
            raise InputError(f"{self.path}, line {self._header_line}: {problem}")
        return found[0]

    def rows(self) -> Iterator[list[str]]:
        """Each row's cells, for a small table in which `NA` may be somebody's name."""
        for row, (_, cells) in enumerate(self._rows(self._separator, self._header_line)):
            if len(cells) != len(self.names):
                raise self._ragged()
            for column, cell in enumerate(cells):
                try:
                    cells[column] = plain_text(tidy(cell))
                except InputError as error:
                    raise self.fault(row, column, str(error)) from None
            yield cells

    def examples(self, column: int) -> list[str]:
        """The distinct values near the top of a column."""
        cells = (tidy(row[column]) for row in self.sample if column < len(row))
        return [it for it in dict.fromkeys(cells) if not is_missing(it)]

    def looks_numeric(self, column: int) -> bool:
        """Whether most of the distinct values near its top are numbers."""
        texts = self.examples(column)
        read, numbers = number_reader(texts), 0
        for text in texts:
            with suppress(InputError):
                read(re.sub(r"(?<=\d),(?=\d{3})", "", text))
                numbers += 1
        return 2 * numbers > len(texts)

    def fault(self, row: int, column: int, problem: str) -> InputError:
        """The error for one cell."""
        line, _ = next(islice(self._rows(self._separator, self._header_line), row, None))
        return InputError(f"{self.path}, line {line:,}, column {quoted(self.names[column])}: {problem}")

    def read(
        self, texts: Sequence[int], numbers: Sequence[int] = (), *, whole: bool = False, most_values: int = MOST_ROWS
    ) -> tuple[list[Coded], list[Numbers]]:
        """Some columns as names and some as numbers. A missing name has the code −1, and a missing number is NaN.

        Reading stops as soon as the first of `texts` has more than `most_values`.
        """
        columns = None
        with suppress(ValueError, InputError):
            columns = self._parsed_quickly(texts, numbers, whole, most_values)
        try:
            columns = columns or self._parsed([*texts, *numbers], most_values)
        except ValueError:
            raise self._ragged() from None
        values = [self._numbers(at, columns[at], whole) for at in numbers]
        return [self._names(at, columns[at]) for at in texts], values

    def _loaded(self, kinds: Mapping[int, str], encoding: str, converters: Any = None) -> NDArray[np.void]:
        """The columns that have one of numpy's `kinds`, each under its number."""
        warnings.filterwarnings("ignore", "Input line .* contained no data", module=__name__)
        return np.loadtxt(
            self.path.absolute() if self._rereadable else self._opened(encoding),
            [(str(at), kinds.get(at, "U1")) for at in range(len(self.names))],
            comments=None,
            delimiter=self._separator,
            converters=converters,
            skiprows=self._header_line,
            # With a bound on the rows, numpy sets their memory aside once. It then warns of blank lines.
            max_rows=min(self._lines, len(self._content) // len(self.names)),
            ndmin=1,
            encoding=encoding,
            quotechar='"',
        )

    def _parsed_quickly(self, texts: Sequence[int], numbers: Sequence[int], whole: bool, most_values: int) -> Columns:
        """Without calling Python for each cell. It raises at a bad one, or if the file departs from its sample."""
        if texts and len(self.examples(texts[0])) == len(self.sample):
            raise ValueError("these may be ids, which are refused before they are all read")
        widths = {at: self._width(at) for at in {*texts, *numbers}}
        if sum(widths.values()) * self._lines > 2 * LARGEST_TABLE:
            raise ValueError("cells of a fixed width would take too much memory")
        # As Latin-1, the bytes of a cell arrive as they are.
        table = self._loaded({at: f"S{it}" for at, it in widths.items()}, "latin-1")
        amounts = set() if whole else {*numbers} - {*texts}
        coded = {at: code_bytes(uncut(table[str(at)])) for at in widths.keys() - amounts}
        if texts and len(coded[texts[0]].texts) > most_values:
            raise ValueError("too many values")
        return {at: read_numbers(uncut(table[str(at)])) for at in amounts} | coded

    def _width(self, column: int) -> int:
        """Bytes enough for cells half as long again as those of the sample."""
        longest = max((len(row[column].encode()) for row in self.sample if column < len(row)), default=0)
        return WORD * (1 + 3 * longest // (2 * WORD))

    def _parsed(self, texts: Sequence[int], most_values: int) -> Columns:
        coders = {at: defaultdict[str, int](count().__next__) for at in texts}
        coders[texts[0]].default_factory = iter(range(most_values)).__next__
        try:
            table = self._loaded(dict.fromkeys(texts, "i4"), "utf-8", {at: it.__getitem__ for at, it in coders.items()})
        except ValueError as error:
            if isinstance(error.__cause__, StopIteration):
                row = int(re.findall(r"at row (\d+)", str(error))[-1])
                last = quoted(next(reversed(coders[texts[0]])))
                problem = f"there are over {most_values:,} different values by here, such as {last}"
                raise TooManyValues(str(self.fault(row, texts[0], problem))) from None
            raise
        return {at: Coded(list(coder), table[str(at)]) for at, coder in coders.items()}

    def _ragged(self) -> InputError:
        for line, cells in self._rows(self._separator, self._header_line):
            if len(cells) != len(self.names):
                cause = (
                    "Put quotes around a cell that holds the separator" if len(cells) > len(self.names) else "Mend it"
                )
                cells_text = f"{len(cells)} cells" if len(cells) > 1 else "1 cell"
                return InputError(
                    f"{self.path}, line {line:,}: {quoted(self._separator.join(cells))} has "
                    f"{cells_text} and the header has {len(self.names)}. {cause}, or delete the row"
                )
        return InputError(f"{self.path}: the rows cannot be read; {SAVE_AS}")

    def _names(self, column: int, cells: "Coded | Numbers") -> Coded:
        assert isinstance(cells, Coded)
        merged: dict[str, int] = {}
        recoded = []
        for code, text in enumerate(map(tidy, cells.texts)):
            try:
                recoded.append(-1 if is_missing(text) else merged.setdefault(plain_text(text), len(merged)))
            except InputError as error:
                raise self.fault(int((cells.codes == code).argmax()), column, str(error)) from None
        return Coded(list(merged), np.array(recoded, np.int32)[cells.codes])

    def _numbers(self, column: int, cells: "Coded | Numbers", whole: bool) -> Numbers:
        if not isinstance(cells, Coded):
            return cells
        read, values = number_reader(cells.texts, whole=whole), list[float]()
        try:
            values.extend(map(read, cells.texts))
        except InputError as error:
            raise self.fault(int((cells.codes == len(values)).argmax()), column, str(error)) from None
        return np.array(values, float)[cells.codes]


def _text_of(path: Path) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path}: this is a workbook; {SAVE_AS}")
    text = read_text(path, LARGEST_TABLE, SAVE_AS)
    if "\0" in text:
        raise InputError(f"{path}: the file is not UTF-8 text; {SAVE_AS}")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def _usual_width(rows: Sequence[tuple[int, list[str]]]) -> tuple[int, int]:
    """The commonest number of cells above 1, and how many rows have it."""
    return next(iter(Counter(len(cells) for _, cells in reversed(rows) if len(cells) > 1).most_common(1)), (1, 0))


def _header_among(rows: Sequence[tuple[int, list[str]]], wanted: str) -> int:
    """A title above the header has fewer cells filled in than the rows below it."""
    width, filled = _usual_width(rows)[0], [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    full = [at for at, many in enumerate(filled) if many >= min(width, 2)]
    named = (at for at in full if tidy(wanted).casefold() in (tidy(it).casefold() for it in rows[at][1] if it))
    wide = (at for at in full if len(rows[at][1]) == width and filled[at] >= max(filled[at : at + 5]) - 1)
    return next(named, next(wide, 0))
