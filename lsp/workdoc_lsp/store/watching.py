"""Notices changes to the Markdown files under a folder, without watching what git ignores."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from workdoc_lsp.store.project import SETTINGS_FILE, STATE_FOLDER
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Ignores

# Each watch costs a thread, and on Linux one of a user's 128 inotify instances. The rest is polled.
MAX_WATCHES = 32
POLL_SECONDS = 3.0
_SETTLE_SECONDS = 0.1
# Ignored, but small and flat, so that a recursive watch may cover them.
_HARMLESS = ("__pycache__", STATE_FOLDER)

# Not opened or closed, which our own reads would cause.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
]


def watches_for(subfolders: dict[Path, list[Path]], mixed: set[Path], top: Path) -> list[tuple[Path, bool]]:
    """The fewest watches that cover `top`, shallowest first, and whether each is recursive.

    A recursive watch cannot leave a folder out, so one with anything ignored below it (`mixed`) gets a flat watch.
    """
    watches, queue = [], [top]
    for folder in queue:
        watches.append((folder, folder not in mixed))
        if folder in mixed:
            queue.extend(subfolders.get(folder, []))
    return watches


class FolderWatcher(events.FileSystemEventHandler):
    """Watches a folder.

    Its thread calls `on_change` with the files that may have changed, and whether that is a full listing.
    """

    def __init__(self, root: Path, top: Path, on_change: Callable[[set[Path], bool], None]) -> None:
        self._root, self._top, self._on_change = root, top, on_change
        self._ignores = Ignores(root, spares_plans=True)
        self._observer = Observer()
        self._watches: dict[tuple[Path, bool, int], ObservedWatch] = {}
        self._needs_polling = False
        self._lock = threading.Lock()
        self._touched: set[Path] = set()
        self._needs_scan = True
        self._wake = threading.Event()
        self._stopped = False
        self.scanned = threading.Event()

    def start(self) -> None:
        self._observer.start()
        self._wake.set()
        threading.Thread(target=self._run, name="workdoc watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()
        self._observer.stop()

    def on_events_lost(self, event: events.EventsLostEvent) -> None:
        self._note(scan=True)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (Path(os.fsdecode(name)) for name in (event.src_path, event.dest_path) if name):
            if path.name in _HARMLESS or path.parent.name == STATE_FOLDER:
                continue
            if path.name in (".gitignore", SETTINGS_FILE) or event.is_directory:
                self._note(scan=True)
            elif path.name.lower().endswith(MARKDOWN_SUFFIXES):
                self._note(path)

    def _note(self, *paths: Path, scan: bool = False) -> None:
        with self._lock:
            self._touched.update(paths)
            self._needs_scan |= scan
        self._wake.set()

    def _run(self) -> None:
        rest = 0.0
        while not self._stopped:
            was_woken = self._wake.wait(POLL_SECONDS + rest if self._needs_polling else None)
            # One save is a burst of events, and a build that makes folders must not keep us scanning.
            time.sleep(_SETTLE_SECONDS + (rest / 10 if self._needs_scan else 0))
            self._wake.clear()
            with self._lock:
                touched, scan = self._touched, self._needs_scan or not was_woken
                self._touched, self._needs_scan = set(), False
            if self._stopped:
                return
            if scan:
                started = time.monotonic()
                self._scan(touched)
                rest = (time.monotonic() - started) * 10
            else:
                self._on_change(set(filter(self._ignores.shows, touched)), False)

    def _scan(self, touched: set[Path]) -> None:
        self._ignores = Ignores(self._root, spares_plans=True)
        files: set[Path] = set()
        subfolders: dict[Path, list[Path]] = {}
        mixed: set[Path] = set()
        for entered in self._ignores.walk(self._top):
            folder = Path(entered.lead)
            files.update(folder / name for name in self._ignores.names_in(entered, MARKDOWN_SUFFIXES))
            subfolders.setdefault(folder.parent, []).append(folder)
        for folder in self._ignores.left_out:
            if folder.name not in _HARMLESS:
                mixed.update(folder.parents)
        # A file made between the walk and a new watch is caught by one more scan.
        has_new_watch = self._watch(watches_for(subfolders, mixed, self._top))
        self._on_change(files, True)
        # A scan goes by size and time, which a quick second save can leave as they were.
        if touched & files:
            self._on_change(touched & files, False)
        self.scanned.set()
        if has_new_watch:
            self._note(scan=True)

    def _watch(self, wanted: list[tuple[Path, bool]]) -> bool:
        keys = []
        for folder, recursive in wanted[:MAX_WATCHES]:
            with suppress(OSError):
                # A folder that was deleted and made again needs a new watch.
                keys.append((folder, recursive, folder.stat().st_ino))
        alive = {emitter.watch for emitter in list(self._observer.emitters) if emitter.is_alive()}
        for key, watch in list(self._watches.items()):
            if key not in keys or watch not in alive:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
        before = len(self._watches)
        for key in keys:
            if key not in self._watches:
                with suppress(OSError):
                    self._watches[key] = self._observer.schedule(self, key[0], recursive=key[1], event_filter=_EVENTS)
        self._needs_polling = len(self._watches) < len(wanted)
        return len(self._watches) > before
