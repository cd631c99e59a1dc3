"""What the JSON calls share. The link in the address authorises a call, so it needs no cookie or token."""

import json
from urllib.parse import urljoin

from flask import Response, abort, make_response, request, url_for

from companion.rules.language import for_programs
from companion.storage.values import Value, decode


def json_body(kind: type[Value]) -> Value:
    """Returns the request's body as that type. Raises `Refused` with every problem in it."""
    # Another site's form cannot send this content type, which is why the calls need no token.
    if not request.is_json:
        abort(415, for_programs("Send the body as application/json."))
    try:
        body = json.loads(request.get_data())
    except (ValueError, RecursionError):
        abort(400, for_programs("The body is not valid JSON."))
    return decode(kind, body)


def created(body: dict[str, object]) -> Response:
    return make_response(body, 201, {"Location": body["api_url"]})


def full_url(endpoint: str, link: str, **values: str) -> str:
    return urljoin(request.host_url, url_for(endpoint, link=link, **values))  # type: ignore[arg-type]
