"""Matches paths against a name or a glob from a plan's file lists."""

from fnmatch import fnmatchcase
from functools import lru_cache

from workdoc_grammar.markdown.patterns import pattern

_BRACES = pattern(r"\{([^{}]*,[^{}]*)\}")
_ANY_FOLDERS = pattern(r"(?<![^/])\*\*/")
_MOST_SPELLINGS = 256


@lru_cache(maxsize=4096)
def spellings(name: str) -> tuple[str, ...]:
    """`a.py` and `b.py` for `{a,b}.py`. Empty if there are too many, so that the name matches nothing."""
    done: list[str] = []
    waiting = [name.removeprefix("./").strip("/")]
    while waiting:
        if len(done) + len(waiting) > _MOST_SPELLINGS:
            return ()
        each = waiting.pop()
        if braces := _BRACES.search(each):
            waiting += [each[: braces.start()] + part.strip() + each[braces.end() :] for part in braces[1].split(",")]
        elif folders := _ANY_FOLDERS.search(each):
            waiting += [each[: folders.start()] + part + each[folders.end() :] for part in ("", "*/")]
        else:
            done.append(each.rstrip("/"))
    return tuple(done)


def matches(name: str, path: str) -> bool:
    """As a git pathspec does, from the root. The name is also tried as it stands, for folders such as `[id]`."""
    return any(
        path == each
        or path.startswith(f"{each}/")
        or (_is_glob(each) and (fnmatchcase(path, each) or fnmatchcase(path, f"{each}/*")))
        for each in spellings(name)
    )


def _is_glob(name: str) -> bool:
    return "*" in name or "?" in name or "[" in name


def is_planned_as(planned: str, name: str) -> bool:
    """A name with no folder may be meant in any."""
    return matches(planned, name) or ("/" not in planned and name.endswith(f"/{planned}"))
