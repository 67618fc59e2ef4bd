"""Caches results for each immutable object, since rules and views ask again after every keystroke."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

K = TypeVar("K")
V = TypeVar("V")


def remembered(read: Callable[[K], V]) -> Callable[[K], V]:
    """Caches `read` for as long as its argument lives. The result must not refer to it, or neither is freed."""
    results: WeakKeyDictionary[K, V] = WeakKeyDictionary()

    @wraps(read)
    def recall(subject: K) -> V:
        if (result := results.get(subject)) is None:
            result = results[subject] = read(subject)
        return result

    return recall


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:  # noqa: N801
        """`functools.cached_property` without Python 3.11's shared lock, by which one thread would block another."""

        def __init__(self, compute):
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
