"""Talking to whoever typed the command."""

import io
import os
import re
import shlex
import sys
from contextlib import suppress

import click
import segno

# Two of a terminal's 256 colours, which no theme changes.
_WHITE = 231
_BLACK = 16


def is_terminal() -> bool:
    """Whether a person reads what is printed, and not a service's log."""
    return sys.stdout.isatty()


def has_desktop() -> bool:
    """Whether a browser opened here would be seen by whoever typed the command."""
    if "SSH_CONNECTION" in os.environ:
        return False
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))


def own_command(*arguments: object) -> str:
    """Returns the line that runs this program with `arguments`. Neither a venv nor uvx leaves it on the PATH."""
    words = [sys.argv[0]]
    if sys.argv[0].endswith(".py"):
        words = [sys.executable, "-m", "companion"]
    words += [str(argument) for argument in arguments]
    if sys.platform == "win32":
        return for_powershell(words)
    return shlex.join(words)


def for_powershell(words: list[str]) -> str:
    """Joins a program and its arguments into a line for PowerShell."""
    line = " ".join(_quote_for_powershell(word) for word in words)
    if line.startswith("'"):
        return f"& {line}"  # without it, a quoted program is only a piece of text
    return line


def _quote_for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w.:\\/-]+", word):
        return word
    with_doubled_quotes = re.sub("(['‘’])", r"\1\1", word)
    return f"'{with_doubled_quotes}'"


def echo_qr_code(url: str) -> None:
    """Prints the code in colours of its own. In the terminal's, a white background would invert it."""
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=2)
    # The half blocks that draw the code are not in every encoding that output is redirected in.
    with suppress(UnicodeEncodeError):
        for line in drawing.getvalue().splitlines():
            click.secho(line, fg=_WHITE, bg=_BLACK)
