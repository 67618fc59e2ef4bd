"""Works a thing out once for each immutable object, since rules and views ask again after every key."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

K = TypeVar("K")
V = TypeVar("V")


def remembered(read: Callable[[K], V]) -> Callable[[K], V]:
    """The result goes with its object, so it must not refer to it."""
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
        """Python 3.11's has one lock for all instances, so a thread at work on an old text would hold up the new."""

        def __init__(self, compute):
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
