"""A photo in, its tiles out. The photo is read in memory and kept nowhere."""

import logging
import signal
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from flask import Blueprint, Flask, abort, before_render_template, request
from flask.blueprints import BlueprintSetupState

from companion import photo, workers
from companion.rules.editions import DEFAULT_EDITION, EDITIONS
from companion.rules.language import _, for_programs
from companion.rules.notation import format_sets
from companion.storage.values import Body, EditionKey, decode
from companion.web.limits import queued, takes_up_to

blueprint = Blueprint("photo_api", __name__, url_prefix="/api")

LARGEST_PHOTO = 20_000_000
SECONDS_FOR_A_PHOTO = 20
CRASHES: dict[int | None, str] = {-signal.SIGILL: "Illegal instruction", -signal.SIGSEGV: "Segmentation fault"}
_photos = workers.Lane(megabytes=180)


class PhotoQuery(Body):
    edition: EditionKey = DEFAULT_EDITION.key


@blueprint.record_once
def tell_the_pages(setup: BlueprintSetupState) -> None:
    installed = photo.is_installed()

    def reads_photos() -> bool:
        """No page waits for the trial, so the camera shows until the reader is known to be broken."""
        return installed and not (_trial().done() and _trial().result())

    setup.app.jinja_env.globals.update(reads_photos=reads_photos, photo_reader_error=reader_error)
    before_render_template.connect(_start_trial, setup.app)


def _start_trial(_app: Flask, **_page: object) -> None:
    _trial()


def reader_error() -> str:
    """Why the reader cannot load, or "" if it can or was never installed."""
    return _trial().result()


@cache
def _trial() -> Future[str]:
    """Tries to load the reader, once and in the background."""
    return ThreadPoolExecutor(1).submit(_try_to_load)


def _try_to_load() -> str:
    if not photo.is_installed():
        return ""
    try:
        error = _photos.run(SECONDS_FOR_A_PHOTO, photo.loading_error)
    except workers.WorkFailed as failed:
        error = CRASHES.get(failed.exit_code, "")  # any other end says only that the server is busy or stopping
    if error:
        logging.getLogger("companion").error("The photo reader cannot load, so the camera is hidden. %s", error)
    return error


@blueprint.post("/photo")
@takes_up_to(LARGEST_PHOTO)
def read_photo() -> dict[str, object]:
    if not photo.is_installed():
        abort(501, for_programs("This app cannot read photos, because it was installed without the extra “photo”."))
    # Another site's form cannot send these types. The bytes themselves tell which kind of picture it is.
    if not request.mimetype.startswith("image/") and request.mimetype != "application/octet-stream":
        abort(415, for_programs("Send the photo itself as the body, as image/jpeg, image/png or image/webp."))
    query = decode(PhotoQuery, {"edition": request.args.get("edition")})
    box = EDITIONS[query.edition].box
    with queued("photos"):
        if reader_error():  # which may wait for the trial
            abort(503, _("Photos cannot be read, because the photo reader did not start. Enter the tiles by hand."))
        reading = _photos.run(SECONDS_FOR_A_PHOTO, photo.read_photo, request.get_data(cache=False), box)
    return {
        "sets": format_sets(reading.sets),
        "tiles": [
            {"tile": str(seen.tile), "x": seen.x, "y": seen.y, "size": seen.size, "sure": seen.sure}
            for seen in reading.tiles
        ],
        "advice": str(reading.advice) if reading.advice else None,
    }
