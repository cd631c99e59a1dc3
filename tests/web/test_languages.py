"""A made-up language, in Greek letters, shows every word that is not marked for translation."""

import json
import re
from html.parser import HTMLParser

import pytest
from babel.messages.catalog import Catalog

from tests import catalogues
from tests.people import Person
from tests.web.routes import ROUTES, Scene, methods_of, request_to, send
from tests.web.tour import spreadsheets, tour

GREEK = ["Άννα", "Βασίλης", "Γιώτα", "Δήμος", "Ελένη", "Ζωή"]
LETTERS = str.maketrans({chr(first + at): chr(0x3B1 + at % 25) for first in (65, 97) for at in range(26)})


def disguised(message):
    return "".join(
        part if part.startswith("{") else part.translate(LETTERS) for part in re.split(r"(\{\w+\})", message)
    )


@pytest.fixture
def app(make_app, tmp_path):
    catalog = Catalog("el", fuzzy=False)
    for message in list(catalogues.template())[1:]:
        catalog.add(message.id, tuple(map(disguised, message.id)) if message.pluralizable else disguised(message.id))
    catalogues.write(catalog, tmp_path / "el.po")
    return make_app(TRANSLATIONS=tmp_path)


def greek(person):
    person.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "el-GR,en;q=0.5"
    return person


class Shown(HTMLParser):
    """What a person reads or hears on a page, and what its scripts are given to say."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.inside, self.untranslated = [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.inside = given.get("class") if tag == "script" and "class" in given else tag
        if given.get("translate") == "no":
            self.untranslated = tag
        spoken = ("aria-label", "placeholder", "alt", "title", "data-done", "data-lost")
        self.texts += [given[name] for name in spoken if given.get(name)]

    def handle_endtag(self, tag):
        self.inside = None
        if tag == self.untranslated:
            self.untranslated = None

    def handle_data(self, text):
        if self.inside == "words":
            self.texts += [re.sub(r"\{\w+\}", "", each) for each in json.loads(text).values()]
        elif self.inside not in ("script", "style", "textarea") and not self.untranslated:
            self.texts.append(text)


def english_in(response):
    """Single letters are left to the notation for tiles."""
    return [text.strip() for text in Shown(response.text).texts if re.search("[A-Za-z]{2}", text)]


def test_no_page_or_sheet_has_an_unmarked_word(host, guest):
    found = {"welcome": english_in(greek(guest).get("/"))}
    for url in tour(greek(host), GREEK, "Παρασκευή"):
        response = host.get(url)
        assert response.status_code == (404 if url == "/nowhere" else 200), url
        found[url] = english_in(response)
    for sheet in spreadsheets(GREEK, "Παρασκευή"):
        found[sheet] = english_in(host.upload("/import", sheet, edition="classic"))
    assert {url: words for url, words in found.items() if words} == {}


def test_nor_has_the_refusal_of_any_form(app):
    found, refused = {}, 0
    for endpoint in (each for each in ROUTES if "_api." not in each and "POST" in methods_of(app, each)):
        url, clean = request_to(scene := Scene(app), endpoint)
        response = send(greek(scene.owner), "POST", url, dict.fromkeys(clean, "\0" * 70))
        if response.status_code >= 400:
            refused += 1
            said = re.findall(r'<p class="(?:error|notice bad)"[^>]*>(.*?)</p>', response.text, re.S)
            found[endpoint] = [text for text in said if re.search("[A-Za-z]{2}", re.sub("<.*?>", "", text))]
    assert ({endpoint: words for endpoint, words in found.items() if words}, refused > 12) == ({}, True)


def test_the_check_finds_a_word_that_is_not_marked(host):
    host.starts()
    assert "Ana" in english_in(greek(host).get("/"))


def test_a_language_is_asked_for_or_remembered_or_the_browsers(app):
    def language_of(url, person):
        return person.get(url).headers["Content-Language"]

    ana, ben = Person(app), greek(Person(app))
    assert [language_of("/", each) for each in (ana, ben)] == ["en", "el"]
    assert [language_of(url, ana) for url in ("/print/cards/xp.html?lang=el", "/")] == ["el", "en"]
    assert [language_of(url, ben) for url in ("/?lang=en", "/", "/?lang=xx")] == ["en"] * 3


def test_a_refusal_keeps_its_code_and_a_file_its_words(host, guest):
    game = host.starts(playing=[["", "7 9 j", 3, {"away": True}]], house_rules={"wrap": True})
    assert greek(guest).get(game.links["csv_url"]).data == host.get(game.links["csv_url"]).data
    english, other = (
        each.post(f"{game.api}/seats", json={"name": "ana"}).json["problems"][0] for each in (host, guest)
    )
    assert (english["code"], other["code"]) == ("same-name", "same-name")
    assert other["message"][1:] == disguised(english["message"].replace("Ana", "{name}")).format(name="Ana")[1:]


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("nl", "rood 9 10 joker / 4 geel b4 zwart4"),
        ("de", "Rot 9 10 j / 4 gelb, blau 4, k4"),
        ("fr", "9 10 j rouge / jaune 4 bleu 4 noir 4"),
        ("es", "rojo 9 10 comodín / naranja 4 azul 4 negro 4"),
        ("he", "אדום 9 10 ג'וקר / o4 כחול 4 black 4"),
    ],
)
def test_tiles_are_typed_in_the_readers_colour_words(make_app, language, typed):
    body = {"edition": "classic", "sets": typed}
    answer = make_app("real").test_client().post(f"/api/check/opening?lang={language}", json=body).json
    assert [sorted(each["tiles"].split()) for each in answer["sets"]] == [["j", "r10", "r9"], ["b4", "k4", "o4"]]


@pytest.mark.parametrize(
    ("words", "joined"),
    [
        (["5", "6", "7"], "5, 6 ו־7"),
        (["דנה", "\u2068Dan\u2069"], "דנה ו־\u2068Dan\u2069"),
        (["Dan", "\u2068דנה\u2069"], "Dan ו\u2068דנה\u2069"),
        (["7"], "7"),
    ],
)
def test_a_hebrew_list_has_a_hyphen_before_a_digit_or_a_latin_letter(make_app, words, joined):
    assert make_app("real").extensions["languages"]["he"].join(words, either=False) == joined


@pytest.mark.parametrize(
    ("language", "name", "shown"),
    [("en", "Dan K.", "Dan K."), ("en", "שרה", "\u2068שרה\u2069"), ("he", "Dan K.", "\u2068Dan K.\u2069")],
)
def test_a_name_in_a_message_is_isolated_where_directions_meet_and_never_in_data(make_app, language, name, shown):
    host = Person(make_app("real"))
    host.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
    game = host.starts(players=[name, "Ben"], playing=[["", 5]], rounds=1)
    isolates = re.compile("[\u2066-\u2069]")
    for message in (game.join(name).json["problems"][0]["message"], host.reads(f"{game.page}/rounds/0")):
        assert shown in message
        assert bool(isolates.search(message)) == (shown != name)
    assert game.column("name") == [name, "Ben"]
    assert not isolates.search(host.get(game.links["csv_url"]).text)
