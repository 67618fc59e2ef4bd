"""Drives a VS Code window as a person would. Everything waits on a condition."""

import json
import re
import sys
from contextlib import suppress
from itertools import count

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from support.waiting import PATIENCE, text_of, until

expect.set_options(timeout=PATIENCE * 1000)

_GATED_AGENT = """
import pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
prompt = sys.stdin.buffer.read()
with (folder / "calls").open("a") as calls:
    print(prompt, file=calls)
while not (folder / "reply").exists():
    time.sleep(0.05)
print((folder / "reply").read_text())
"""


def on_disk(path, text):
    until(lambda: text in text_of(path))


class GatedAgent:
    """A `command` backend that answers when the test lets it."""

    def __init__(self, folder):
        self._folder = folder
        self.command = [sys.executable, "-c", _GATED_AGENT, str(folder)]
        self.reset()

    def reset(self):
        (self._folder / "calls").touch()
        (self._folder / "reply").unlink(missing_ok=True)

    def prompts(self):
        """One on each line."""
        return (self._folder / "calls").read_text()

    def calls(self, plan):
        """How many passes have asked about this file."""
        return sum(plan.name in prompt for prompt in self.prompts().splitlines())

    def release(self, *operations):
        (self._folder / "draft").write_text(json.dumps({"operations": operations}))
        (self._folder / "draft").replace(self._folder / "reply")


class VSCode:
    def __init__(self, page, folder, pid):
        self.page, self.folder, self._pid = page, folder, pid
        self.project, self.bin = folder / "project", folder / "bin"
        self.editor = page.locator(".editor-instance .monaco-editor[data-uri]").first
        self.status = page.locator('[id="workdoc.workdoc.count"]')
        self.tab = page.locator(".tab.active")
        self._picker = page.locator(".quick-input-widget")
        self._numbers = count(1)

    def configure(self, settings):
        """Replaces the machine's settings. The window notices a moment later."""
        (self.folder / "data/Machine/settings.json").write_text(json.dumps(settings))

    def open_plan(self, text, *, wait=True):
        """Writes a new plan and opens it."""
        path = self.project / f"plan{next(self._numbers)}.workdoc.md"
        path.write_text(text, "utf-8")
        self.open(path)
        if wait:
            expect(self.status).to_be_visible()
        return path

    def open(self, path):
        """A page that had the focus before the palette may take it back a moment later: so open it again."""

        def has_focus():
            self._quick_open(str(path), path.name)
            expect(self.tab).to_contain_text(path.name)
            with suppress(AssertionError):
                expect(self.editor).to_have_class(re.compile(r"\bfocused\b"), timeout=10_000)
                return True

        until(has_focus)

    def command(self, title):
        self._quick_open(f">{title}", title)

    def _quick_open(self, query, label, is_needed=lambda: True):
        """The list is made once for each query, perhaps before what is wanted exists: so ask again."""

        def is_listed():
            with suppress(PlaywrightTimeoutError):
                if not self._picker.is_visible():
                    self.page.keyboard.press("F1")
                self._picker.locator("input").fill("?", timeout=5000)
                self._picker.locator("input").fill(query, timeout=5000)
                self._choice(label).wait_for(timeout=5000)
                return True

        def is_picked():
            until(lambda: not is_needed() or is_listed())
            if not is_needed():
                self.press("Escape")
                return True
            try:
                self._choice(label).click(timeout=10_000)
            except PlaywrightTimeoutError as error:  # An editor that takes the focus closes the list.
                return "performing click action" in str(error)
            return True

        until(is_picked)

    def _choice(self, label):
        return self._picker.locator(".monaco-list-row .label-name", has_text=label).first

    def pick(self, label):
        self._choice(label).click()

    def quick_fix(self, title):
        """VS Code drops a request for actions if diagnostics arrive meanwhile: so ask again."""
        rows = self.page.locator(".action-widget .monaco-list-row")

        def is_listed():
            with suppress(PlaywrightTimeoutError):
                if not rows.first.is_visible():
                    self.press("ControlOrMeta+.")
                rows.filter(has_text=title).wait_for(timeout=5000)
                return True

        until(is_listed)
        focused = rows.and_(self.page.locator(".focused"))
        until(lambda: title in focused.inner_text() or self.press("ArrowDown"))
        self.press("Enter")

    def answer(self, prompt, text, *, key="Enter"):
        expect(self._picker).to_contain_text(prompt)
        self._picker.locator("input").fill(text)
        self.press(key)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def chord(self, key):
        self.press("Alt+j", key)

    def type(self, text):
        self.page.keyboard.type(text)

    def save(self):
        self.press("ControlOrMeta+s")

    @property
    def review(self):
        """The body of the review's page."""
        return self.page.frame_locator("iframe.webview").frame_locator("#active-frame").locator("body")

    def open_review(self):
        self.command("Workdoc: Open Review in Place")
        expect(self.review.locator(".card")).to_be_visible()
        return self.review

    def expect_choice(self, text):
        """What stands beside the cursor during Choose. It is drawn by a style, and is no part of the line's text."""
        drawn = "spans => spans.map(span => getComputedStyle(span, '::after').content).join()"
        until(lambda: text in self.editor.locator(".view-line span[class*=ced-]").evaluate_all(drawn))

    def expect_line(self, number):
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {number},")

    def next_input(self, line):
        self.chord("n")
        self.expect_line(line)

    def expect_dirty(self, is_dirty=True):
        expect(self.page.locator(".tab.active.dirty")).to_have_count(int(is_dirty))

    def line(self, text):
        """The lines in sight that hold this text."""
        return self.editor.locator(".view-line", has_text=text)

    def show_plans(self, newest):
        """VS Code drops a click during which the list changes, so this waits until the newest plan is in it."""
        self.command("Workdoc: Focus on Plans View")
        expect(self.row(newest.name)).to_be_visible()

    def row(self, text):
        """The rows of the side bar that hold this text."""
        return self.page.locator(".sidebar .monaco-list-row", has_text=text)

    def expect_notification(self, text, button=None):
        """Toasts time out, so this opens the list of notifications, which takes the focus."""
        center = self.page.locator(".notifications-center")
        item = center.locator(".notification-list-item", has_text=text)
        wanted = (item.get_by_role("button", name=button, exact=True) if button else item).first

        def is_shown():
            # The list closes by itself when its last entry goes, as a pass's progress does.
            if not center.is_visible():
                self.page.locator('[id="status.notifications"]').click()
                with suppress(PlaywrightTimeoutError):
                    center.wait_for(timeout=2000)
            return wanted.is_visible()

        until(is_shown)
        return wanted

    def choose(self, text, button):
        """Presses a notification's button. A pointer could miss it: the list may scroll it under its own header."""

        def is_pressed():
            # The list may close, or be drawn again, between finding a button and pressing it.
            press = "buttons => buttons.filter(button => button.isConnected).map(button => button.click()).length"
            return self.expect_notification(text, button).evaluate_all(press)

        until(is_pressed)

    def approve_terms(self, *shown):
        dialog = self.page.locator(".monaco-dialog-box")
        for text in shown:
            expect(dialog).to_contain_text(text)
        dialog.get_by_role("button", name="Approve").click()

    def servers(self):
        """The `pid`, `cmdline` and `environ` of each workdoc server that this editor runs."""
        found = []
        for child in psutil.Process(self._pid).children(recursive=True):
            with suppress(psutil.Error):
                if child.cmdline()[-1:] == ["serve"]:
                    found.append({"pid": child.pid, "cmdline": child.cmdline(), "environ": child.environ()})
        return found

    def lens(self, text):
        return self.editor.locator(".codelens-decoration a", has_text=text)

    def press_lens(self, text):
        """VS Code drops a request for lenses when the text loses the focus, and asks again when it has it back."""

        def is_shown():
            with suppress(PlaywrightTimeoutError):
                self.lens(text).wait_for(timeout=10_000)
                return True
            self.command("View: Focus Active Editor Group")
            return False

        until(is_shown)
        self.lens(text).click()

    def reset(self):
        """Closes every editor, unsaved or not, and every notification."""
        self.press("Escape", "Escape")  # The list of notifications takes one, even while a box has the focus.
        tabs, close = self.page.locator(".tab"), "View: Revert and Close Editor"
        while number := tabs.count():
            self._quick_open(f">{close}", close, tabs.count)  # It is not listed once the last has closed.
            with suppress(AssertionError):  # One that was on its way may have opened meanwhile.
                expect(tabs).to_have_count(number - 1, timeout=5000)
        self.command("Notifications: Clear All Notifications")
        for plan in self.project.glob("*.md"):
            plan.unlink()
