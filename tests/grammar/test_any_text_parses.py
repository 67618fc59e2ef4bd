"""Any string parses, and can be read in every way."""

import pytest

from support.reading import read_in_every_way
from workdoc_grammar.plan import parse

ODD_TEXTS = {
    "a dotless i in a slot": "### ❗ 1. Why?\n#### ınput\n",
    "a dotted I in a label": "### ❗ 1. Why?\n**İnput:** A\n",
    "a dotless i in a shortcode": "### :warnıng: 1. Why?\n",
    "more digits than int takes": f"Estimated credits: {'1' * 5000}\n",
    "labels nested past the stack": "Steps:\n" * 1500 + "a\n\n" * 1500,
}


@pytest.mark.parametrize("name", ODD_TEXTS)
def test_odd_text_is_read_without_an_exception(name):
    read_in_every_way(parse(ODD_TEXTS[name]))
