"""How well POST /api/photo reads labelled photos, and altered copies: python -m tests.benchmarks.photos FOLDER"""

import json
import math
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

from PIL import Image, ImageOps

from companion.rules.editions import DEFAULT_EDITION
from companion.rules.notation import parse_sets, parse_tiles
from companion.rules.sets import lay_out
from tests.benchmarks.alterations import ALTERATIONS
from tests.benchmarks.timing import Caller, serving
from tests.photo.drawing import saved

PHOTOS_A_MINUTE = 120  # that a server takes from one address
COLUMNS = {
    "Tiles right": "{right:d} of {tiles}",
    "Missed": "{missed}",
    "Extra": "{extra:d}",
    "Unsure": "{unsure:d}",
    "Wrong, yet sure": "{hidden:d}",
    "Sets grouped right": "{grouped:d} of {sets}",
    "Illegal sets read as legal": "{passed} of {illegal}",
    "Photos with advice": "{advised:d}",
}


def read(server, photo):
    """The sets, each a list of the call's tiles, and its advice."""
    response, content = Caller(server).answer("POST", "/api/photo", photo, "image/jpeg")
    answer = json.loads(content)
    if response.status != 200:
        assert answer["problems"][0]["code"] == "no-tiles", answer
        return [], None
    tiles = iter(answer["tiles"])
    return [[next(tiles) for _ in each] for each in parse_sets(answer["sets"])], answer["advice"]


def marks(rows, size, labels, sets):
    """Counts what is right and wrong in one photo. A tile counts only if it is read where it lies."""
    count, free = Counter(tiles=len(labels), sets=len(sets)), set(range(len(labels)))
    faulted = set()
    for row in rows:
        places = set()
        for seen in row:
            at = next((at for at in free if _covers(labels[at], (seen["x"] * size[0], seen["y"] * size[1]))), None)
            free.discard(at)
            places.add(at)
            right = at is not None and labels[at]["tile"] == seen["tile"]
            count.update(right=right, extra=at is None, unsure=not seen["sure"], hidden=seen["sure"] and not right)
        count.update(grouped=places in sets)
        if not _is_legal(row):
            faulted |= places
    illegal = [tiles for tiles in sets if not _is_legal(labels[at] for at in tiles)]
    count.update(missed=len(free), illegal=len(illegal), passed=sum(not tiles & faulted for tiles in illegal))
    return count


def _covers(label, point):
    centre = [sum(axis) / 4 for axis in zip(*label["corners"], strict=True)]
    return math.dist(centre, point) < _width(label) / 2


def _width(label):
    return min(math.dist(*pair) for pair in combinations(label["corners"], 2))


def _labelled_sets(labels):
    """Where labels name no sets, a set is taken to be tiles whose outlines meet at two corners, and which are legal."""
    if named := {label["set"] for label in labels if "set" in label}:
        return [{at for at, label in enumerate(labels) if label.get("set") == name} for name in named]
    sets = [{at} for at in range(len(labels))]
    for (one, first), (other, second) in combinations(enumerate(labels), 2):
        meeting = sum(math.dist(a, b) < _width(first) * 0.35 for a in first["corners"] for b in second["corners"])
        if meeting >= 2:
            joined = [tiles for tiles in sets if tiles & {one, other}]
            sets = [*(tiles for tiles in sets if tiles not in joined), set().union(*joined)]
    return [tiles for tiles in sets if _is_legal(labels[at] for at in tiles)]


def _is_legal(tiles):
    return lay_out(parse_tiles(" ".join(each["tile"] for each in tiles)), DEFAULT_EDITION).valid


def copies(path, labels):
    """Each kind of copy: its name, its file, its size, and the labels moved along."""
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    yield "As taken", path.read_bytes(), picture.size, labels
    for name, alter in ALTERATIONS.items():
        altered, move = alter(picture)
        moved = [{**label, "corners": [move(*corner) for corner in label["corners"]]} for label in labels]
        yield name, saved(altered, quality=85), altered.size, moved


def main(folder):
    photos, totals = list(json.loads((folder / "labels.json").read_text()).items()), {}
    batch = PHOTOS_A_MINUTE // (len(ALTERATIONS) + 1)
    for start in range(0, len(photos), batch):
        with serving() as server:
            for name, labels in photos[start : start + batch]:
                sets = _labelled_sets(labels)
                for kind, photo, size, moved in copies(folder / name, labels):
                    rows, advice = read(server, photo)
                    totals.setdefault(kind, Counter()).update(marks(rows, size, moved, sets), advised=int(bool(advice)))
    print("| Photos |", " | ".join(COLUMNS), "|\n|---|" + "---|" * len(COLUMNS))
    for kind, count in totals.items():
        print(f"| {kind} |", " | ".join(COLUMNS.values()).format_map(count), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
