"""What runs in the rendering process."""

import gc
import io
import os
import re
import sys
from functools import cache
from typing import Any

# WeasyPrint makes a box for each such space before dropping it, which is a sixth of a long table's time.
_SPACE_AROUND_CELLS = re.compile(r"[ \n]*(</?t[dhr]\b[^>]*>)[ \n]*")


class PangoMissing(Exception):
    """This machine cannot make PDFs."""


@cache
def load() -> Any:
    """Loads WeasyPrint, and returns its fonts. Raises `PangoMissing` if it cannot be loaded."""
    if sys.platform == "darwin":  # Homebrew's folder on Apple Silicon is not among those searched
        searched = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", "/usr/local/lib:/usr/lib")
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = f"{searched}:/opt/homebrew/lib"
    try:
        from weasyprint.text.fonts import FontConfiguration
    except OSError:
        raise PangoMissing from None
    # Collecting between sheets, and not during them, keeps a long record's time in proportion.
    gc.freeze()
    gc.disable()
    return FontConfiguration()


def warm_up() -> None:
    """Like `load`, but returns nothing: the fonts cannot be sent to another process."""
    load()


def write_pdf(html: str, tagged: bool = True) -> bytes:
    fonts = load()
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    gc.collect()
    html = _SPACE_AROUND_CELLS.sub(r"\1", html)
    page = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols={"data"}))
    return bytes(page.write_pdf(font_config=fonts, pdf_tags=tagged))


def join(pdfs: list[bytes]) -> bytes:
    from pypdf import PdfReader, PdfWriter

    gc.collect()
    whole = PdfWriter()
    for pdf in pdfs:
        part = PdfReader(io.BytesIO(pdf))
        whole.append(part)
    whole.add_metadata(dict(part.metadata or {}))
    joined = io.BytesIO()
    whole.write(joined)
    return joined.getvalue()
