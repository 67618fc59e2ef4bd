"""Code is coloured line by line, and stays the same text."""

import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workdoc_lsp.review.page.highlighting import highlighted_lines


@pytest.mark.parametrize("name", ["python", "py", "Python", "src/app.py", "pyi"])
def test_a_language_is_known_by_its_name_or_a_file_name(name):
    assert highlighted_lines("pass", name) == ['<span class="code-keyword">pass</span>']


def test_a_token_over_several_lines_is_closed_on_each():
    assert highlighted_lines("/* a\n\n<b> */\n", "c") == [
        '<span class="code-comment">/* a</span>',
        "",
        '<span class="code-comment">&lt;b&gt; */</span>',
        "",
    ]


@pytest.mark.parametrize(("name", "times"), [("", 1), ("no-such-language", 1), ("python", 20_000)])
def test_unknown_or_huge_code_is_only_escaped(name, times):
    assert highlighted_lines("if a < b\n" * times, name) == ["if a &lt; b"] * times + [""]


@given(st.text("ab <>&\"'#$\\\n\r\t\ufeff`"), st.sampled_from(["python", "console", "html", "md", "yaml", "robot"]))
def test_no_text_is_lost_or_moved(text, name):
    assert [unescape(re.sub("<[^>]*>", "", line)) for line in highlighted_lines(text, name)] == text.split("\n")
