"""The pages of one game. The link in the address authorises them."""

from flask import redirect, url_for
from werkzeug import Response


def to_board(link: str | None = None) -> Response:
    return redirect(url_for("game.board", link=link) if link else url_for("game.board"), 303)
