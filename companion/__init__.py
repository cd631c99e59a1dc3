"""A scorekeeper, referee and printer for Rummikub and RUNO played with real tiles."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.app import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the rules and the PDF process do not pay for Flask.
    if name != "create_app":
        raise AttributeError(name)
    from companion.app import create_app

    return create_app
