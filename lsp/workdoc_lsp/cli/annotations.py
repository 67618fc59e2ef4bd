"""Words an annotation for GitHub Actions."""

from workdoc_lsp.cli.terminal import safe


def annotation(level: str, file: str, message: str, **properties: object) -> str:
    """`file` counts from the repository's root."""
    values = {"file": file, **properties}.items()
    place = ",".join(f"{key}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in values)
    return f"::{level} {place}::{_data(message)}"


def _data(text: str) -> str:
    return safe(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
