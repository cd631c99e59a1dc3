"""The messages in the source. `python -m tests.catalogues [CODE]` brings each .po file up to date, or starts one."""

import os
import sys
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "companion" / "translations"
CODES = sorted(file.stem for file in FOLDER.glob("*.po"))
# Laying everything out in one language takes a while. German has the longest words.
LAID_OUT = CODES if os.environ.get("CI") else ["de"]
_READERS = {"companion": ("**.py", "python"), "templates": ("**.html", "jinja2.ext:babel_extract")}


@cache
def template():
    catalog = Catalog()
    for folder, reader in _READERS.items():
        for file, _line, message, comments, _context in extract_from_dir(
            ROOT / folder,
            [reader],
            {"**.html": {"silent": "false"}},
            comment_tags=["Translators:"],
            strip_comment_tags=True,
            directory_filter=lambda _path: True,
        ):
            catalog.add(message, locations=[(f"{folder}/{file}", None)], auto_comments=comments)
    return catalog


def read(file):
    with file.open("rb") as source:
        return read_po(source, file.stem)


def write(catalog, file):
    with file.open("wb") as target:
        write_po(target, catalog, width=120, ignore_obsolete=True, no_location=True)


def update(file):
    catalog = (
        read(file) if file.exists() else Catalog(file.stem, project="Tile Companion", header_comment="", fuzzy=False)
    )
    catalog.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write(catalog, file)
    return [message for message in catalog if not message.string or not all(message.string)]


if __name__ == "__main__":
    for code in sys.argv[1:] or CODES:
        print(f"{code}: {len(update(FOLDER / f'{code}.po'))} to translate")
