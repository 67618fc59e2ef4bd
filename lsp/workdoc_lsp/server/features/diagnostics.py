"""Publishes findings as diagnostics once typing pauses."""

import asyncio
import json

from lsprotocol import types

from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.review.overview import editor_state
from workdoc_lsp.server.features.plan_state import places_in, send_plan_state
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json, Positions
from workdoc_lsp.server.wire.protocol import Raw

DEBOUNCE_SECONDS = 0.05
_SEVERITIES = {"error": 1, "warning": 2, "information": 3, "hint": 4, None: 2}


def register(session: Session) -> None:
    timers: dict[str, asyncio.TimerHandle] = {}
    published: set[str] = set()

    async def publish(document: Document) -> None:
        analysis, version = document.analysis, document.version

        def encode(findings: list[Finding]) -> str:
            diagnostics = []
            # An editor keeps a deleted file's buffer, and would go on listing its problems.
            for finding in [] if document.disk and document.disk.is_gone else findings:
                analysis.checkpoint()
                diagnostics.append(json.dumps(to_diagnostic(finding, analysis.plan, document.uri, session.positions)))
            if session.client.notifications:
                analysis.checkpoint()
                editor_state(analysis.plan)  # Fills the cache for `send_plan_state`.
            if session.client.places:
                places_in(analysis.plan, session.positions)
            return ",".join(diagnostics)

        encoded = await analysis.use(encode) if document.is_plan else ""
        if encoded is None or not (document.is_plan or document.uri in published):
            return
        (published.add if document.is_plan else published.discard)(document.uri)
        params = f'{{"uri":{json.dumps(document.uri)},"version":{json.dumps(version)},"diagnostics":[{encoded}]}}'
        session.protocol.notify_json(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, Raw(params))
        send_plan_state(session, document)

    def begin(document: Document) -> None:
        del timers[document.uri]
        session.start(publish(document))

    def schedule(document: Document) -> None:
        if timer := timers.get(document.uri):
            timer.cancel()
        timers[document.uri] = asyncio.get_running_loop().call_later(DEBOUNCE_SECONDS, begin, document)

    session.on_change.append(schedule)


def to_diagnostic(finding: Finding, plan: Plan, uri: str, positions: Positions) -> Json:
    diagnostic = {
        "range": positions.range(plan, finding.span),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": "workdoc",
        "message": finding.message,
    }
    if finding.sides:
        other = finding.sides[1]
        location = {"uri": uri, "range": positions.range(plan, plan.line_span(other.line))}
        diagnostic["relatedInformation"] = [{"location": location, "message": f"{other.label}: {shorten(other.text)}"}]
    return diagnostic
