"""Document links to the files that a plan names."""

import asyncio

from lsprotocol import types

from workdoc_lsp.editing.links import find_links
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.protocol import Raw, raw


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_link(params: types.DocumentLinkParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        plan, links = document.plan, []
        for span, path, line in await asyncio.to_thread(find_links, plan, document.project, document.path):
            target = path.as_uri() + (f"#L{line}" if line else "")
            links.append({"range": session.positions.range(plan, span), "target": target})
        return raw(links)
