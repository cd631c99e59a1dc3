"""Makes PDFs in worker processes: one for short sheets and one for long ones, so that a short one never waits long."""

import hashlib
import shutil
import sys
import threading
from collections.abc import Hashable, Iterable

from cachetools import LRUCache, cached

from companion.printing import worker
from companion.workers import Lane

CACHED_BYTES = 6_000_000
SECONDS_FOR_A_SHEET = 20
SECONDS_FOR_A_LONG_PART = 110
MOST_ELEMENTS_IN_A_SHORT_SHEET = 1200  # about half a second's work

_short = Lane(megabytes=80)
_long = Lane(megabytes=140)
_made: LRUCache[Hashable, bytes] = LRUCache(CACHED_BYTES, len)
_making = threading.Condition()  # whoever asks for a PDF that is being made waits for that one


def is_long(html: str) -> bool:
    return html.count("</") > MOST_ELEMENTS_IN_A_SHORT_SHEET


# The key stands for the whole HTML, so a cached sheet can be neither outdated nor someone else's.
@cached(_made, lambda html: hashlib.sha256(html.encode()).digest(), condition=_making)
def render_pdf(html: str) -> bytes:
    if is_long(html):
        return _long.run(SECONDS_FOR_A_LONG_PART, worker.write_pdf, html)
    return _short.run(SECONDS_FOR_A_SHEET, worker.write_pdf, html)


@cached(_made, lambda identity, _parts: identity, condition=_making)
def render_in_parts(identity: Hashable, parts: Iterable[str]) -> bytes:
    """Returns the parts as one PDF, cached under `identity`. Making one at a time bounds the memory."""
    pages = list(parts)
    whole = len(pages) == 1  # joining drops the tags for screen readers, after reading them all into memory
    pdfs = [_long.run(SECONDS_FOR_A_LONG_PART, worker.write_pdf, html, whole) for html in pages]
    if whole:
        return pdfs[0]
    return _long.run(SECONDS_FOR_A_LONG_PART, worker.join, pdfs)


def warm_up() -> None:
    _short.warm_up(worker.warm_up)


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
