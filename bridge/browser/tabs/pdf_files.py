"""Saving a PDF that a tab shows. The browser's viewer has no text or elements that the bridge could read."""

import base64
from urllib.parse import unquote, urlsplit

from bridge.base import limits
from bridge.browser import timing
from bridge.browser.tabs import downloads
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.plan import Plan
from bridge.outcomes.types import Download


async def save(document: Document, plan: Plan) -> Download:
    name = "document" if document.url.startswith("blob:") else unquote(urlsplit(document.url).path.rpartition("/")[2])
    name = f"{name.removesuffix('.pdf') or 'document'}.pdf"
    if not (encoded := await document.try_ask(timing.SLOW_WORK, "pdfBytes", limits.PDF_BYTES)):
        most = limits.PDF_BYTES // 1_000_000
        return Download(name, problem=f"the PDF could not be fetched again, or is larger than {most} MB")
    return downloads.keep(name, base64.b64decode(encoded), plan.download_folder)
