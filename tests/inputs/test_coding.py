import numpy as np
import pytest

from bandit_tui.inputs.coding import code_bytes, uncut


@pytest.mark.parametrize("distinct", [1, 3, 5000])
@pytest.mark.parametrize("form", ["{}", "Zoë's headline, number {}", ""])
def test_each_text_gets_one_code_in_order_of_first_appearance(distinct, form):
    texts = [form.format(it) for it in np.random.default_rng(0).integers(distinct, size=8000)]
    coded = code_bytes(np.array([it.encode() for it in texts], "S32"))
    assert coded.texts == list(dict.fromkeys(texts))
    assert [coded.texts[code] for code in coded.codes] == texts


def test_a_cell_that_may_have_been_cut_short_is_refused():
    with pytest.raises(ValueError, match="fills its width"):
        uncut(np.array([b"short", b"rather longer"], "S8"))
