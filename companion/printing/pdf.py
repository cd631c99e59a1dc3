"""Makes PDFs in worker processes: one for short sheets and one for long ones, so that a short one never waits long."""

import gc
import hashlib
import io
import os
import re
import shutil
import sys
import threading
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

from cachetools import LRUCache, cached

from companion.workers import Lane

CACHED_BYTES = 6_000_000
SECONDS_FOR_A_SHEET = 20
SECONDS_FOR_A_LONG_PART = 110
MOST_ELEMENTS_IN_A_SHORT_SHEET = 1200  # about half a second's work

# WeasyPrint makes a box for each such space before dropping it, which is a sixth of a long table's time.
_SPACE_AROUND_CELLS = re.compile(r"[ \n]*(</?t[dhr]\b[^>]*>)[ \n]*")

_short = Lane(megabytes=80)
_long = Lane(megabytes=140)
_made: LRUCache[Hashable, bytes] = LRUCache(CACHED_BYTES, len)
_making = threading.Condition()  # whoever asks for a PDF that is being made waits for that one


class PangoMissing(Exception):
    """This machine cannot make PDFs."""


def is_long(html: str) -> bool:
    return html.count("</") > MOST_ELEMENTS_IN_A_SHORT_SHEET


# The key stands for the whole HTML, so a cached sheet can be neither outdated nor someone else's.
@cached(_made, lambda html: hashlib.sha256(html.encode()).digest(), condition=_making)
def render_pdf(html: str) -> bytes:
    if is_long(html):
        return _long.run(SECONDS_FOR_A_LONG_PART, _write_pdf, html)
    return _short.run(SECONDS_FOR_A_SHEET, _write_pdf, html)


@cached(_made, lambda identity, _parts: identity, condition=_making)
def render_in_parts(identity: Hashable, parts: Iterable[str]) -> bytes:
    """Returns the parts as one PDF, cached under `identity`. Making one at a time bounds the memory."""
    pages = list(parts)
    if len(pages) == 1:
        return _long.run(SECONDS_FOR_A_LONG_PART, _write_pdf, pages[0])
    tagged = False  # joining would drop the tags for screen readers, after reading them all into memory
    pdfs = [_long.run(SECONDS_FOR_A_LONG_PART, _write_pdf, html, tagged) for html in pages]
    return _long.run(SECONDS_FOR_A_LONG_PART, _join, pdfs)


def warm_up() -> None:
    _short.warm_up(_get_ready)


def pango_command() -> str:
    """What installs Pango on this system."""
    if sys.platform == "darwin":
        return "brew install pango"
    if sys.platform == "win32":
        return "winget install MSYS2.MSYS2, then in its shell: pacman -S mingw-w64-ucrt-x86_64-pango"
    commands = {
        "dnf": "sudo dnf install pango",
        "pacman": "sudo pacman -S pango",
        "apk": "sudo apk add pango harfbuzz-subset",
        "zypper": "sudo zypper install pango",
    }
    for tool, command in commands.items():
        if shutil.which(tool):
            return command
    return "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"


# What follows runs in the workers, so the server never loads WeasyPrint or pypdf.


@cache
def _load_fonts() -> Any:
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


def _get_ready() -> None:
    _load_fonts()  # and returns nothing, since the fonts cannot be sent to the server


def _write_pdf(html: str, tagged: bool = True) -> bytes:
    fonts = _load_fonts()
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    gc.collect()
    html = _SPACE_AROUND_CELLS.sub(r"\1", html)
    page = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols={"data"}))
    return bytes(page.write_pdf(font_config=fonts, pdf_tags=tagged))


def _join(pdfs: list[bytes]) -> bytes:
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
