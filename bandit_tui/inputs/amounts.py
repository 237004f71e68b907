"""A long column of numbers, read without calling Python for those that are plain decimals."""

import math
import struct

import numpy as np
from numpy.typing import NDArray
from pydantic_core import SchemaValidator, core_schema

from bandit_tui.inputs.cells import decimal_marks, number_reader
from bandit_tui.inputs.coding import Cells, code_bytes, distinct_cells

Numbers = NDArray[np.float64]
# pydantic parses decimals faster than numpy does, and can go on past a cell that is not one.
FINITE = core_schema.float_schema(allow_inf_nan=False)
DECIMALS = SchemaValidator(
    core_schema.list_schema(core_schema.with_default_schema(FINITE, default=math.nan, on_error="default"))
)
# A block's cells stay in the processor's cache. The probe's show whether a column repeats itself.
BLOCK, PROBE = 2**12, 2**15


def read_numbers(cells: Cells) -> Numbers:
    """What `number_reader` makes of each cell. Repeats are read once, unless there are too few to be worth finding."""
    if len(distinct_cells(cells[:PROBE])[0]) > 0.6 * PROBE:
        return _read_all(cells)
    distinct, codes = distinct_cells(cells)
    return _read_all(distinct)[codes]


def _read_all(cells: Cells) -> Numbers:
    every = cells.tobytes()
    # pydantic would skip underscores, and take a point that sets off thousands as a decimal one.
    respelled = every.replace(b"_", b"?")
    if b"," in every and decimal_marks(every.decode()) == (True, False):
        respelled = respelled.replace(b".", b"?").replace(b",", b".")
    blocks = np.array_split(np.frombuffer(respelled, cells.dtype), 1 + len(cells) // BLOCK)
    values = np.concatenate([_decimals(it) for it in blocks])
    if (unread := np.isnan(values)).any():
        others, read = code_bytes(cells[unread]), number_reader([every.decode()])
        values[unread] = np.array([read(it) for it in others.texts])[others.codes]
    return values


def _decimals(cells: Cells) -> Numbers:
    """NaN for a cell that is not one. `struct` packs a list in half of numpy's time."""
    return np.frombuffer(struct.pack(f"{len(cells)}d", *DECIMALS.validate_python(cells.tolist())))
