"""Regular expressions that are compiled on first use. A command needs few of them, and so starts faster."""

import re
from typing import cast


class _Deferred:
    """Stands in for a `re.Pattern`, and compiles it on first use."""

    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        # Kept on the instance, so that only the first call of each method comes here.
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))
