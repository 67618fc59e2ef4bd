"""Recognises secret files and redacts keys, so that neither reaches a model or a message."""

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import PurePath

SECRET_NAMES = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd"),
    *(".git-credentials", ".ssh", ".aws", ".gnupg", ".kube", ".docker", "kubeconfig", ".dev.vars", ".secrets"),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.tfvars", "*.tfstate*"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "secrets", "credentials", "service-account*.json"),
    *(f"{stem}.{kind}" for stem in ("*secret", "*secrets", "*credentials") for kind in ("json", "y*ml", "toml", "txt")),
)
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_KEY_SHAPED = re.compile(
    r"\bsk-[\w-]{12,}|\bgh[opsu]_\w{20,}|\bAKIA[A-Z0-9]{16}\b|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)"
    r"|(?<=Bearer )[\w.~+/=-]{16,}|\beyJ[\w-]{8,999}+\.eyJ[\w.-]{8,}"
)
_SHORTEST_SECRET = 8
_SET = rf"[A-Z0-9_]{{0,60}}(?:{_SECRET_VARIABLE.pattern})[A-Z0-9_]{{0,60}}="
# A line of a `.env` file, also in a diff. Such a file may have been copied or renamed.
_ASSIGNED = re.compile(rf"""(?m)^([-+ ]?(?:export )?{_SET})(?!["']?[$`])[^\r\n]{{{_SHORTEST_SECRET},}}""")
# Within a line, as in a command, the value ends at its quote or at a space.
_ASSIGNED_INLINE = re.compile(
    rf"""(\b{_SET})(?!["']?[$`{{<=])"""
    r"""(?:"[^"\r\n]{8,999}+"|'[^'\r\n]{8,999}+'|[^\s"']{8,})"""
)
# Code or settings that give a secret's name a value, in quotes or as the rest of the line.
_NAMED_VALUE = re.compile(
    r"""(?im)(?P<name>(?:key|token|(?P<chosen>secret|passw(?:or)?d|passphrase))[\w-]{0,30}["']?\]?"""
    r"""(?:: ?&?str(?:ing)?)?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})"""
    r"""(?:(?P<quote>["'`])(?P<quoted>[^\s"'`]{8,999}+)(?P=quote)"""
    r"""|(?P<bare>[^\s"'`()\[\]{}<>,;.]{8,200}+)(?=[ \t]*\r?$))"""
)
_SHORTEST_RANDOM_KEY = 16


def is_secret(relative_path: PurePath) -> bool:
    return any(fnmatchcase(part.lower(), pattern) for part in relative_path.parts for pattern in SECRET_NAMES)


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    named = (value.strip() for name, value in variables.items() if _SECRET_VARIABLE.search(name))
    return [value for value in named if len(value) >= _SHORTEST_SECRET]


def redact(text: str) -> str:
    """`text` without this process's own keys, or anything shaped like a key."""
    for secret in secrets_in(os.environ):
        text = text.replace(secret, "[redacted]")
    text = _ASSIGNED.sub(r"\1[redacted]", _KEY_SHAPED.sub("[redacted]", text))
    return _NAMED_VALUE.sub(_without_secret, _ASSIGNED_INLINE.sub(r"\1[redacted]", text))


def _without_secret(found: re.Match[str]) -> str:
    """Most things called a key or a token are no secret, and a bare word is mostly a variable. Digits tell."""
    value = found["quoted"] or found["bare"]
    has_digit = any(map(str.isdigit, value))
    if found["chosen"]:
        is_hidden = has_digit or bool(found["quoted"])
    else:
        is_hidden = has_digit and len(value) >= _SHORTEST_RANDOM_KEY
    if not is_hidden or value.startswith(("$", "{", "<")):  # Those stand for a value that is kept elsewhere.
        return found[0]
    return "{0}{1}[redacted]{1}".format(found["name"], found["quote"] or "")
