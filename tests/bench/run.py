"""Prints the tables of docs/measurements.md.

From `tests/`: python -m bench.run [PART]..., where a part is one of the functions listed at the end.
"""

import os
import sys
import tempfile
from pathlib import Path

from bench.commands import agents, commands, searching
from bench.long_history import long_history
from bench.scaling import scaling, whole_commands
from bench.server import diagnostics, launch, other_views, real_typing, typing, work_view

if __name__ == "__main__":
    # Users' Python keeps its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = (
        real_typing,
        other_views,
        work_view,
        searching,
        long_history,
        typing,
        diagnostics,
        launch,
        commands,
        agents,
        scaling,
        whole_commands,
    )
    for part in [part for part in parts if part.__name__ in sys.argv[1:] or not sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = str(Path(folder, ".cache"))
            (Path(folder) / ".marksman.toml").touch()
            part(Path(folder).resolve())
