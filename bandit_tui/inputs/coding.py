"""A column as its few distinct texts and a number for each row, so that each text is looked at only once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]
# UTF-8, padded to a whole number of words, so that cells can be compared a word at a time.
Cells = NDArray[np.bytes_]
WORD = 8
MIXER = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Coded:
    """A column as its distinct `texts`, in order of first appearance, and each row's index among them."""

    texts: list[str]
    codes: Codes


def uncut(cells: Cells) -> Cells:
    """The cells, side by side in memory. It raises ValueError if one may have been cut short."""
    cells = np.ascontiguousarray(cells)
    if cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any():
        raise ValueError("a cell fills its width")
    return cells


def code_bytes(cells: Cells) -> Coded:
    distinct, codes = distinct_cells(cells)
    return Coded([it.decode() for it in distinct.tolist()], codes)


def distinct_cells(cells: Cells) -> tuple[Cells, Codes]:
    """The distinct cells, in order of first appearance, and each row's index among them."""
    words = cells.view(np.uint64).reshape(len(cells), -1)
    first = _first_alike([word for word in words.T if word.any()] or [words[:, 0]], MIXER)
    distinct = np.flatnonzero(first == np.arange(len(first), dtype=np.int32))
    codes = np.empty(len(first), np.int32)
    codes[distinct] = np.arange(len(distinct))
    return cells[distinct], codes.take(first)


def _first_alike(words: list[NDArray[np.uint64]], mixer: int) -> Codes:
    """For each row, the first with the same words. It is a hash table, filled for all the rows at once."""
    rows, bits = len(words[0]), len(words[0]).bit_length()
    hashes = np.zeros(rows, np.uint64)
    for word in words:
        hashes ^= hashes >> 32
        hashes += word
        hashes *= mixer
    hashes >>= 64 - bits
    slots, table = hashes.view(np.int64), np.full(1 << bits, rows, np.int32)
    np.minimum.at(table, slots, np.arange(rows, dtype=np.int32))
    first = table.take(slots)
    # Rows whose slot another text has taken go into a table of their own.
    clashes = np.flatnonzero(np.logical_or.reduce([word[first] != word for word in words]))
    if clashes.size:
        first[clashes] = clashes[_first_alike([word[clashes] for word in words], mixer * MIXER % 2**64)]
    return first
