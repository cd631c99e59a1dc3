"""A photo in, its tiles out. The photo is read in memory and kept nowhere."""

from flask import abort, request
from flask.blueprints import BlueprintSetupState

from companion import photo, workers
from companion.rules.language import _
from companion.rules.notation import format_sets
from companion.web.api import blueprint
from companion.web.http.limits import queued

SECONDS_FOR_A_PHOTO = 20
_photos = workers.Lane(megabytes=160)


@blueprint.record_once
def tell_the_pages(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals.update(reads_photos=photo.is_installed())


@blueprint.post("/photo")
def read_photo() -> dict[str, object]:
    if not photo.is_installed():
        abort(501, _("This server cannot read photos, because it was installed without the extra “photo”."))
    # Another site's form cannot send these types. The bytes themselves tell which kind of picture it is.
    if not request.mimetype.startswith("image/") and request.mimetype != "application/octet-stream":
        abort(415, _("Send the photo itself as the body, as image/jpeg, image/png or image/webp."))
    with queued("photos"):
        reading = _photos.run(SECONDS_FOR_A_PHOTO, photo.read_photo, request.get_data(cache=False))
    return {
        "sets": format_sets(reading.sets),
        "tiles": [
            {"tile": str(seen.tile), "x": seen.x, "y": seen.y, "size": seen.size, "sure": seen.sure}
            for seen in reading.tiles
        ],
    }
