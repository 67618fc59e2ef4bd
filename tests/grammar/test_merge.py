import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import fork, forks_about
from workdoc_grammar.edits import settling
from workdoc_grammar.edits.asking_again import ask_again, merge_answers
from workdoc_grammar.plan import parse
from workdoc_grammar.queries import merge as merging

BASE = [f"line {number}" for number in range(6)]
EDITS = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=6, max_size=6)


def merge(*texts):
    return merging.merge(*map(parse, texts))


def edited(edits, who):
    forms = {"keep": "{0}\n", "drop": "", "change": "{0} by {1}\n", "add": "{0}\nbelow {0} by {1}\n"}
    return "".join(forms[edit].format(line, who) for line, edit in zip(BASE, edits, strict=True)) + "end\n"


@given(EDITS, EDITS)
def test_each_line_that_either_side_wrote_stands_once(ours, theirs):
    base, one, other = edited(["keep"] * 6, ""), edited(ours, "us"), edited(theirs, "them")
    lines = merge(base, one, other).text.splitlines()
    assert all(lines.count(line) == 1 for line in (one + other).splitlines() if " by " in line)
    assert merge(base, one, one) == merge(base, one, base) == merge(base, base, one) == (one, [])


def test_neighbouring_changes_are_no_clash_and_line_ends_are_ours():
    assert merge("a\nb\n", "A\r\nb\r\n", "a\nB\n") == ("A\r\nB\r\n", [])


@given(st.permutations(range(4)), st.integers(0, 2), st.integers(1, 4))
def test_an_answer_stays_in_its_fork_however_forks_that_look_alike_are_added_moved_or_removed(order, answered, kept):
    def plan(titles, answer=""):
        forks = (fork(n, answer * (each == answered), title=f"About {each}?") for n, each in enumerate(titles, 1))
        return "# Plan\n\n" + "".join(forks)

    texts = plan(range(3)), plan(range(3), "mine"), plan(order[:kept])
    merged, _, moved = merge_answers(*map(parse, texts))
    [mine] = [each for each in merged.forks if each.answer.text]
    assert moved == ([] if answered in order[:kept] else [mine])
    assert moved or (mine.title, len(merged.forks)) == (f"About {answered}?", kept)


def test_a_fork_whose_title_is_reworded_is_asked_again_and_not_doubled():
    base, ours = (fork(1, answer, title="Which store shall we use for it?") for answer in ("", "A"))
    theirs = fork(1, title="Where do the cached pages live between two runs, and who clears them?")
    merged, _, moved = merge_answers(*map(parse, (base, ours, theirs)))
    assert moved == list(merged.forks) and merged.forks[0].title.startswith("Where do")


def brief_fork(title, first, second, answer=""):
    return fork(1, answer, title=title).replace("The first way", first).replace("The second way", second)


@pytest.mark.parametrize(
    ("old", "new", "titles"),
    [
        (("Keep a backup?", "Yes", "No"), ("Delete old logs?", "Yes", "No"), ["Keep a backup?", "Delete old logs?"]),
        (("Cache?", "Memory", "Redis"), ("Auth?", "Cookie", "Token"), ["Cache?", "Auth?"]),
        (("Cache?", "Memory", "Redis"), ("Which cache?", "Memory", "Redis"), ["Which cache?"]),
        (("残す", "はい", "いいえ"), ("古い記録を消す", "はい", "いいえ"), ["残す", "古い記録を消す"]),
        (
            ("用哪种缓存", "放在进程内存里", "放在磁盘上"),
            ("页面存在何处", "放在进程内存里", "放在磁盘上"),
            ["页面存在何处"],
        ),
        (("页面用哪种缓存", "内存", "磁盘"), ("页面该用哪种缓存", "内存", "硬盘"), ["页面该用哪种缓存"]),
    ],
)
def test_an_answer_stays_under_its_own_question_when_an_unrelated_one_takes_the_place(old, new, titles):
    texts = brief_fork(*old), brief_fork(*old, "mine"), brief_fork(*new)
    merged, _, moved = merge_answers(*(parse("# Plan\n\n" + text) for text in texts))
    assert sorted(each.title for each in merged.forks) == sorted(titles)
    assert [(each.title, each.answer.text) for each in moved] == [(titles[0], "mine")]


def merged_with_an_accept(theirs):
    base = parse(forks_about("cats", "dogs"))
    merged, clashes, moved = merge_answers(base, settling.accept(base, base.forks[0]), parse(theirs))
    assert not clashes
    return [(each.number, each.title, each.state) for each in ask_again(merged, moved).forks]


def test_a_fork_that_we_settled_and_they_renumbered_stands_once():
    assert merged_with_an_accept(forks_about("bees", "cats", "dogs")) == [
        (1, "About bees?", "open"),
        (2, "About cats?", "settled"),
        (3, "About dogs?", "open"),
    ]


@pytest.mark.parametrize(("old", "new"), [("cats", "tigers"), ("A. It is simpler", "B. It scales")])
def test_a_fork_that_we_settled_and_they_changed_is_asked_again(old, new):
    forks = merged_with_an_accept(forks_about("cats", "dogs").replace(old, new, 1))
    assert [(number, state) for number, _, state in forks] == [(1, "open"), (2, "open")]
