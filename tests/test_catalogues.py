"""Each language has every sentence, and no other."""

import re
from string import Formatter

import pytest

from tests import catalogues


def fields(text):
    return {(name, shape) for _words, name, shape, _conversion in Formatter().parse(text) if name is not None}


def faults(catalog, template):
    wanted = {message.id for message in template if message.id}
    found = {message.id: message for message in catalog if message.id}
    yield from (("missing", each) for each in wanted - found.keys())
    yield from (("stale", each) for each in (found.keys() - wanted) | catalog.obsolete.keys())
    for message in found.values():
        english, forms = (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        if not all(forms) or message.fuzzy:
            yield "missing", message.id
        # A language may spell out "one" or "two".
        optional = {("count", "")} if message.pluralizable else set()
        if any(form and (fields(form) ^ fields(english)) - optional for form in forms):
            yield "fields", message.id


@pytest.mark.parametrize("code", catalogues.CODES)
def test_a_catalogue_is_complete_and_current(code):
    assert list(faults(catalogues.read(catalogues.FOLDER / f"{code}.po"), catalogues.template())) == []


def test_each_kind_of_fault_is_found():
    catalog = catalogues.read(catalogues.FOLDER / "nl.po")
    del catalog["Undo"]
    catalog["Redo"].string = ""
    catalog["{name} went out"].string = "{naam} is uit"
    catalog.add("No longer said", "Niet meer gezegd")
    assert set(faults(catalog, catalogues.template())) == {
        ("missing", "Undo"),
        ("missing", "Redo"),
        ("fields", "{name} went out"),
        ("stale", "No longer said"),
    }


def test_no_sentence_stands_in_two_languages():
    owners = {}
    twice = []
    for code in catalogues.CODES:
        for message in catalogues.read(catalogues.FOLDER / f"{code}.po"):
            text = message.string[0] if message.pluralizable else message.string
            is_sentence = message.id and len(re.findall(r"(?<!{)\b[^\W\d]{3,}", text)) > 3
            if is_sentence and owners.setdefault(text, code) != code:
                twice.append((code, text))
    assert twice == []
