"""The app factory."""

import atexit
import os
from collections.abc import Mapping
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from flask import Flask
from flask_compress import Compress
from werkzeug.utils import find_modules

from companion.records.scorebooks.importing import clear_away
from companion.records.startup import open_database
from companion.records.storage.automatic_backups import LONGEST_KEPT, AutomaticBackups
from companion.records.storage.backups import keep_a_copy, refuse_lost_database
from companion.records.storage.location import locate
from companion.web import access, api
from companion.web.display import wording
from companion.web.http import assets, errors, languages, limits, security
from companion.web.http.addresses import ServerError, behind_proxy, public_url
from companion.web.http.polling import QuickPolls
from companion.web.pages import club, game, host, reference, scorebook
from companion.workers import keep_caches_in

AREAS = (api, club, game, host, reference, scorebook)


def create_app(config: Mapping[str, Any] | None = None) -> Flask:
    """Returns the whole WSGI app, and starts its automatic backups unless TESTING is on or AUTOMATIC_BACKUPS off.

    DATA, DATABASE_URL, PUBLIC_URL, PROXY and INVITE_ONLY come from `config`, else from the COMPANION_ variables.
    """
    package = Path(__file__).resolve().parents[1]
    root = package if (package / "templates").is_dir() else package.parent  # installed, or in a checkout
    app = Flask("companion", template_folder=root / "templates", static_folder=None)
    app.config.update(
        PUBLIC_URL=public_url(),
        PROXY=os.environ.get("COMPANION_PROXY", ""),
        PHONE_URL="",
        OTHER_URLS=(),
        INVITE_ONLY=_switch("COMPANION_INVITE_ONLY"),
        TRANSLATIONS=package / "translations",
        MAX_CONTENT_LENGTH=limits.LARGEST_BODY,
        MAX_FORM_MEMORY_SIZE=limits.LARGEST_BODY,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        SESSION_COOKIE_NAME="companion-session",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        COMPRESS_ALGORITHM=["br", "gzip"],
    )
    app.config.update(config or {})
    _open_data(app)

    Compress(app)
    for part in (languages, access, limits, errors, wording):
        part.install(app)
    security.install(app, without_token=api.blueprint)
    assets.install(app, root / "static")
    for area in AREAS:
        for name in find_modules(area.__name__):  # each module adds its views to its folder's blueprint
            import_module(name)
        app.register_blueprint(area.blueprint)
    with_polls = QuickPolls(app)
    app.wsgi_app = behind_proxy(with_polls, app.config["PUBLIC_URL"], app.config["PROXY"])  # type: ignore[assignment]

    if app.config.get("AUTOMATIC_BACKUPS", not app.testing):
        app.extensions["backups"].start()
        atexit.register(app.extensions["backups"].stop)
    return app


def _open_data(app: Flask) -> None:
    location = locate(app.config.get("DATA"), app.config.get("DATABASE_URL"))
    app.config["LOCATION"] = location
    location.make_folder()
    keep_caches_in(location.folder / "cache")
    refuse_lost_database(location)
    open_database(app, location, before_migrating=lambda: keep_a_copy(location, "before-migration"))
    with app.app_context():
        clear_away()
    app.extensions["backups"] = AutomaticBackups(app)
    app.config["BACKUP_DAYS"] = LONGEST_KEPT


def _switch(name: str) -> bool:
    try:
        return bool(click.BOOL(os.environ.get(name) or "no"))
    except click.BadParameter:
        raise ServerError(f"{name} must be yes or no.") from None
