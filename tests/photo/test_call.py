import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from PIL import Image

from companion.photo.api import LARGEST_PHOTO
from tests.people import Person, codes
from tests.photo.drawing import saved, table_of
from tests.servers import Server

SETS = "r9 r10 j / k4 b4 b4"
CAMERA = 'capture="environment"'


def sends(person, body, kind="image/jpeg"):
    return person.post("/api/photo", data=body, content_type=kind)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_comes_back_as_sets_that_the_referee_takes(guest, kind):
    table = table_of(SETS)
    answer = sends(guest, table.photo(kind), f"image/{kind.lower()}").json
    assert answer["sets"] == SETS
    assert [seen["tile"] for seen in answer["tiles"]] == SETS.replace("/", "").split()
    assert (answer["tiles"][0]["x"], answer["tiles"][0]["y"]) == pytest.approx(table.centres[0], abs=0.01)
    assert answer["tiles"][1]["sure"] is True
    verdict = guest.post("/api/check/opening", json={"edition": "classic", "sets": answer["sets"]})
    assert codes(verdict) == ["repeated-colour"]


@pytest.mark.parametrize(
    ("body", "kind", "status", "code"),
    [
        (lambda: b"", "image/jpeg", 422, "not-a-picture"),
        (lambda: b"<svg/>", "image/svg+xml", 422, "not-a-picture"),
        (lambda: saved(Image.new("RGB", (64, 64))), "image/jpeg", 422, "no-tiles"),
        (lambda: saved(Image.new("1", (6000, 6000)), "PNG"), "image/png", 413, "photo-too-large"),
        (lambda: bytes(LARGEST_PHOTO + 1), "image/jpeg", 413, "request-entity-too-large"),
        (lambda: saved(Image.new("RGB", (64, 64))), "text/plain", 415, "unsupported-media-type"),
    ],
)
def test_refusals(guest, body, kind, status, code):
    response = sends(guest, body(), kind)
    assert (response.status_code, codes(response)) == (status, [code])


def test_the_editions_box_decides_how_many_copies_can_be_sure(guest):
    def sure_with(query):
        answer = guest.post(f"/api/photo{query}", data=table_of("r5 r5 r5").photo(), content_type="image/jpeg").json
        return [seen["sure"] for seen in answer["tiles"]]

    assert sure_with("") == [False] * 3
    assert sure_with("?edition=xp") == [True] * 3
    refused = guest.post("/api/photo?edition=chess", data=b"?", content_type="image/jpeg")
    assert (refused.status_code, refused.json["problems"][0]["field"]) == (422, "edition")


def test_advice_comes_with_the_tiles_in_the_phones_language(guest):
    assert sends(guest, table_of(SETS).photo()).json["advice"] is None
    small = saved(table_of(SETS).picture.resize((360, 270)))
    answer = guest.post("/api/photo?lang=nl", data=small, content_type="image/jpeg").json
    assert "van dichterbij" in answer["advice"]
    assert len(answer["tiles"]) == 6


def test_an_address_may_send_only_so_many(make_app):
    person = Person(make_app(PER_MINUTE={"photos": 1}))
    assert [sends(person, b"?").status_code for _ in range(2)] == [422, 429]


def test_without_the_extra_the_pages_know_and_the_call_says_so(make_app, monkeypatch):
    assert CAMERA in Person(make_app()).get("/check/turn").text
    monkeypatch.setitem(sys.modules, "cv2", None)
    app = make_app("bare")
    assert CAMERA not in Person(app).get("/check/turn").text
    response = sends(Person(app), table_of(SETS).photo())
    assert response.status_code == 501
    assert "without the extra" in response.json["problems"][0]["message"]


@pytest.mark.parametrize(
    ("library", "reason"),
    [
        ("raise ImportError('libz.so.1 is missing')", "libz.so.1 is missing"),
        ("import signal; signal.raise_signal(signal.SIGILL)", "Illegal instruction"),
    ],
)
def test_a_reader_that_cannot_load_hides_the_camera_and_tells_the_host_why(library, reason, tmp_path, capfd):
    (tmp_path / "cv2.py").write_text(library)
    with Server(tmp_path / "data", PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path])) as server:
        link = subprocess.check_output([sys.executable, "-m", "companion", "host", "--data", server.data], text=True)
        assert reason in server.call("GET", urlsplit(link.strip()).path)[1].decode()
        for page in ("/check/turn", server.new_game()["score_url"]):
            status, content = server.call("GET", page)
            assert (status, CAMERA in content.decode()) == (200, False)
        status, answer = server.call("POST", "/api/photo", **{"Content-Type": "image/jpeg"})
    assert status == 503
    assert "Enter the tiles by hand" in answer["problems"][0]["message"]
    assert reason not in str(answer)
    assert capfd.readouterr().err.count(reason) == 1
