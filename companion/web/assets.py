"""Static files, minified, under an address that changes with their content so that phones can keep them."""

import base64
import hashlib
import io
import re
from functools import cache
from pathlib import Path
from typing import IO

from flask import Flask, Response, abort, g, send_file
from markupsafe import Markup
from rcssmin import cssmin
from rjsmin import jsmin

_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}

# The styles of each kind of page are served as one file, which saves a slow phone its round trips.
_BUNDLES = {
    "pages.css": "web/* web/parts/* web/pages/* referee/rules/* games/chart games/finish "
    "scorebook/* clubs/* exchange/* hosting/*",
    "game.css": "web/* games/board/* games/*",
    "merge.css": "web/parts/choice games/pages/merge",
    "game-pages.css": "web/* web/parts/* games/board/* games/* games/pages/*",
    "checks.css": "web/* web/parts/* referee/*",
    "wall.css": "web/* web/parts/* clubs/wall/*",
    "paper.css": "web/0-tiles printing/*",
}


def install(app: Flask, folder: Path) -> None:
    files = _read(folder)
    current = hashlib.sha256(b"".join(files.values())).hexdigest()[:8]

    def send(name: str, caching: str) -> Response:
        if name not in files:
            abort(404)
        return Response(files[name], mimetype=_TYPES[Path(name).suffix], headers={"Cache-Control": caching})

    @app.get("/static/<version>/<path:name>")
    def asset(version: str, name: str) -> Response:
        return send(name, "max-age=31536000, immutable" if version == current else "no-cache")

    @app.get("/service-worker.js")
    def service_worker() -> Response:
        return send("js/service-worker.js", "no-cache")  # it controls only what lies below its own address

    def inline_style(name: str) -> Markup:
        g.style_hash = base64.b64encode(hashlib.sha256(files[name]).digest()).decode()  # for the content policy
        return Markup(files[name].decode())

    def address(name: str) -> str:
        return f"/static/{current}/{name}"

    scripts = [address(name) for name in files if name.endswith(".js")]
    app.jinja_env.globals.update(asset=address, script_assets=scripts, inline_style=inline_style)


@cache
def _read(folder: Path) -> dict[str, bytes]:
    """Returns each file and each bundle, minified, by its name in an address."""
    minifiers = {".css": cssmin, ".js": jsmin}
    files = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix in _TYPES:
            minify = minifiers.get(path.suffix, bytes)
            files[path.relative_to(folder).as_posix()] = minify(path.read_bytes())
    for bundle, patterns in _BUNDLES.items():
        files[bundle] = b""
        for pattern in patterns.split():
            for path in sorted(folder.glob(f"css/{pattern}.css")):
                files[bundle] += files[path.relative_to(folder).as_posix()]
    return files


def download(content: bytes | IO[bytes], name: object, extension: str, mimetype: str) -> Response:
    """Answers with a file that is named after the words in `name`. A PDF opens in the browser."""
    words = re.findall(r"\w+", str(name).lower())
    filename = f"{'-'.join(words)[:80]}.{extension}"
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    response = send_file(file, mimetype, as_attachment=extension != "pdf", download_name=filename)
    del response.headers["Cache-Control"]
    return response
