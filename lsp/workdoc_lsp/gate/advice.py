"""Makes the commands in the gate's advice ready to run."""

import re
import shlex
from pathlib import Path


def with_path(advice: str, path: Path) -> str:
    """Puts the plan's path in place of `FILE`."""
    return re.sub(r"(`workdoc \w+) FILE\b", lambda found: f"{found[1]} {shlex.quote(path.as_posix())}", advice)
