"""Works a thing out once for each immutable object, since rules and views ask again after every key."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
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
