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
_KEY_SHAPED = re.compile(r"\bsk-[\w-]{12,}|\bgh[opsu]_\w{20,}|\bAKIA[A-Z0-9]{16}\b|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)")
_SHORTEST_SECRET = 8
# A line of a `.env` file, also in a diff. Such a file may have been copied or renamed.
_ASSIGNED = re.compile(
    rf"""(?m)^([-+ ]?(?:export )?[A-Z0-9_]{{0,60}}(?:{_SECRET_VARIABLE.pattern})[A-Z0-9_]{{0,60}}=)"""
    rf"""(?!["']?[$`])[^\r\n]{{{_SHORTEST_SECRET},}}"""
)


def is_secret(relative_path: PurePath) -> bool:
    return any(fnmatchcase(part.lower(), pattern) for part in relative_path.parts for pattern in SECRET_NAMES)


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    named = (value.strip() for name, value in variables.items() if _SECRET_VARIABLE.search(name))
    return [value for value in named if len(value) >= _SHORTEST_SECRET]


def redact(text: str) -> str:
    """`text` without this process's own keys, or anything shaped like a key."""
    for secret in secrets_in(os.environ):
        text = text.replace(secret, "[redacted]")
    return _ASSIGNED.sub(r"\1[redacted]", _KEY_SHAPED.sub("[redacted]", text))
