"""Lets one hook act on each event, though a project, the user's settings and the plug-in may each bring the same one.

Which of those an agent loads depends on its trust and its flags, so the hooks settle it among themselves as they run.
"""

import hashlib
import os
import time

from workdoc_lsp.agents.conversations import Conversation

SOURCE_VARIABLE = "WORKDOC_HOOK"
_TWINS_START_WITHIN_SECONDS = 60


def is_taken_by_a_twin(conversation: Conversation, event: bytes) -> bool:
    """Each hook signs a list, and the first acts. A source that signs again has met a new event with the same text."""
    source = os.environ.pop(SOURCE_VARIABLE, "project")  # The programs that we start must not inherit it.
    digest = hashlib.sha256(event).hexdigest()[:16]
    try:
        lines = conversation.sign(f"{digest} {int(time.time())} {source}")
        signatures = [(int(line[1]), line[2]) for line in lines if line[0] == digest]
    except (OSError, ValueError, IndexError):
        return False  # Acting twice is better than not at all.
    twins: list[str] = []
    began, is_taken = 0, False
    for moment, signer in signatures:
        if signer in twins or moment - began > _TWINS_START_WITHIN_SECONDS:
            began, twins = moment, []
        if signer == source:
            is_taken = bool(twins)
        twins.append(signer)
    return is_taken
