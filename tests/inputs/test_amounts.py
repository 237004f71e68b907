import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_tui.inputs.amounts import PROBE, read_numbers
from bandit_tui.inputs.cells import number_reader
from bandit_tui.inputs.errors import InputError

SPELLINGS = [
    *("", "NA", "nan", "inf", "yes", "x", "1_0", "1_000", "1e999", "0x10", "−2", "4.5%", "$3", "1 234", "9/10"),
    *("12", " 7 ", "+1", "-.5", "5.", "1e-3", "0.45", "1.234", "1,234.5", "0,45", ",5", "1,234", "1.234,5", "1,5e3"),
]


def in_bulk(texts):
    return read_numbers(np.array([it.encode() for it in texts], "S32"))


def outcome(read):
    try:
        return [repr(float(it)) for it in read()]
    except InputError as error:
        return str(error)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SPELLINGS) | st.floats().map(repr), min_size=1, max_size=4))
def test_a_column_read_in_bulk_is_read_as_it_is_cell_by_cell(texts):
    assert outcome(lambda: in_bulk(texts)) == outcome(lambda: map(number_reader(texts), texts))


@pytest.mark.parametrize(("mark", "grouped"), [(".", "1,234"), (",", "1.234")])
@pytest.mark.parametrize("distinct", [50, 2 * PROBE])
def test_a_long_column_is_read_to_the_last_bit_with_its_odd_cells(distinct, mark, grouped):
    amounts = np.resize(np.random.default_rng(0).normal(0, 30, distinct), 2 * PROBE).tolist()
    texts = [repr(it).replace(".", mark) for it in amounts]
    np.testing.assert_array_equal(in_bulk([*texts, "", grouped, "50%"]), [*amounts, np.nan, 1234, 0.5])
