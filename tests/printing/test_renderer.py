import io
import os
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pypdf import PdfReader

from companion.printing import pdf, sheets
from companion.workers import Lane
from tests.people import codes, pdf_pages, words


@pytest.fixture
def lanes(monkeypatch):
    """New processes and an empty cache, for a test that breaks them."""
    own = {"_short": Lane(megabytes=90), "_long": Lane(megabytes=140)}
    for name, lane in own.items():
        monkeypatch.setattr(pdf, name, lane)
    pdf.render_pdf.cache_clear()
    yield
    for lane in own.values():
        lane.release()


def test_it_reads_no_file_and_no_url(pango, tmp_path):
    (tmp_path / "secret.css").write_text("p::after { content: 'leaked' }")
    file = (tmp_path / "secret.css").as_uri()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        image = f"<img src='http://127.0.0.1:{listener.getsockname()[1]}/'>"
        made = pdf.render_pdf(f"<link rel=stylesheet href='{file}'><link rel=attachment href='{file}'><p>text{image}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (pdf_pages(made), dict(PdfReader(io.BytesIO(made)).attachments)) == (["text"], {})


def dies(_html):
    os._exit(1)


def test_a_death_or_a_hang_costs_one_request(pango, lanes, host, monkeypatch):
    with monkeypatch.context() as fatal:
        fatal.setattr(pdf, "_write_pdf", dies)
        assert codes(host.get("/print/cards/xp.pdf")) == ["no-pdf"]
    with monkeypatch.context() as hurried:
        hurried.setattr(pdf, "SECONDS_FOR_A_SHEET", 0.001)
        assert codes(host.get("/print/cards/xp.pdf")) == ["no-pdf"]
    assert host.get("/print/cards/xp.pdf").mimetype == "application/pdf"


def test_a_repeated_sheet_comes_from_the_cache(pango):
    assert pdf.render_pdf("<p>0") is pdf.render_pdf("<p>0") is not pdf.render_pdf("<p>1")


def test_equal_requests_share_one_render_and_hold_up_no_short_work(pango, app, host, monkeypatch):
    url = f"{host.starts_long(60).page}/record.pdf"
    renders, begun, go_on, run = [], threading.Event(), threading.Event(), pdf._long.run

    def held_up(*arguments):
        renders.append(arguments)
        begun.set()
        go_on.wait(60)
        return run(*arguments)

    monkeypatch.setattr(pdf._long, "run", held_up)
    with ThreadPoolExecutor(13) as phones:
        asked = [phones.submit(app.test_client().get, url) for _ in range(13)]
        assert begun.wait(30)
        sheet = host.get("/print/scoresheet/xp.pdf?title=Meanwhile")
        search = host.post("/api/check/play", json={"edition": "xp", "table": "r1 r2 r3", "rack": "r4"})
        go_on.set()
    assert (sheet.status_code, search.status_code, len(renders)) == (200, 200, 1)
    assert {each.result().data[:4] for each in asked} == {b"%PDF"}


def test_a_record_in_parts_has_each_round_once_and_is_never_outdated(pango, host, monkeypatch):
    monkeypatch.setattr(sheets, "ROUNDS_IN_A_PART", 30)
    game = host.starts_long(60)
    text = " ".join(pdf_pages(host.get(f"{game.page}/record.pdf").data))
    assert re.findall(r"(\d+) \+\d \(", text) == [str(number) for number in range(1, 61)]
    assert [text.count(once) for once in ("Rounds won", "Source:", "Rounds 31 to 60 · 1 /")] == [1, 1, 1]
    game.play(["", "7 9 j"])
    assert "7 + 9 + J" in " ".join(pdf_pages(host.get(f"{game.page}/record.pdf").data))


def test_without_pango_the_sheet_opens_as_a_page(lanes, host, tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    monkeypatch.syspath_prepend(tmp_path)
    page = words(host.get("/print/rules/classic.pdf"))
    assert pdf.pango_command() in page
    assert "A joker costs 30" in page
