"""The steps from a file to a reading, and which of the networks' finds count as tiles."""

import math
from statistics import median

import numpy as np
from PIL import Image

from companion.photo import Reading, SeenTile
from companion.photo.doubts import doubt_odd_ones, settle_red_or_orange, settle_six_or_nine, slant_of
from companion.photo.networks import CLEAR, Face, distinct, find_places, read_places
from companion.photo.picture import CENTRE, RIGHT, distances_from, size_of, upright_picture
from companion.photo.rows import rows_of, sets_of
from companion.rules.language import Text, _
from companion.rules.problems import Problem, Refused
from companion.rules.sets import box_problems
from companion.rules.tiles import Box, Tile

# Steps of likeness to a tile.
FAINT = 0.25
LIKELY = 0.48
PLAIN = 0.62

STEEPEST_SLANT = 1.55  # 50° from straight above
FEWEST_PIXELS = 22  # of a tile's size
MOST_TILES_ACROSS = 60  # the picture's longest side, in tile sizes


def read(data: bytes, box: Box) -> Reading:
    """Does the work of `read_photo`."""
    picture = upright_picture(data)
    faces = _tiles_among(read_places(picture, find_places(picture)))
    if not faces:
        text = _("No tiles were found in this photo. Try again from above, from closer up, or with more light.")
        raise Refused(Problem("no-tiles", text))
    faces = settle_red_or_orange(doubt_odd_ones(faces, picture))
    rows = [settle_six_or_nine(row) for row in rows_of(faces)]
    problems = box_problems([face.tile for row in rows for face in row], box)
    too_many = {problem.tiles[0] for problem in problems}
    sets = []
    for row in sets_of(rows):
        sets.append(tuple(_seen(face, picture, too_many) for face in row))
    return Reading(tuple(sets), _advice(faces, picture))


def _advice(faces: list[Face], picture: Image.Image) -> Text | None:
    """How to take the photo again, if its tiles are too slanted or too small to trust."""
    if slant_of(faces) > STEEPEST_SLANT:
        return _("Tiles may be wrong or missing. Take the photo again from straight above.")
    usual_size = median(size_of(face.pose) for face in faces)
    if usual_size < max(FEWEST_PIXELS, max(picture.size) / MOST_TILES_ACROSS):
        return _("Tiles may be wrong or missing. Take the photo again from closer up.")
    return None


def _tiles_among(faces: list[Face]) -> list[Face]:
    """Drops what is too faint, found twice, or far from the size of the plain tiles."""
    clear = [face for face in faces if _is_clear(face)]
    faces = [face for face in faces if face.likeness > FAINT and not _is_a_set(face, clear)]
    faces.sort(key=lambda face: -face.likeness)
    # Two places may have come to the same tile, and the loop of a large numeral can pass for a small tile.
    faces = [faces[index] for index in distinct([face.pose for face in faces], sizes_apart=math.inf)]
    plain = [face for face in faces if face.likeness > PLAIN and face.presence > CLEAR]
    if not plain:
        return []
    usual_size = median(size_of(face.pose) for face in plain)
    tiles = []
    for face in faces:
        size = size_of(face.pose) / usual_size
        enough = LIKELY if size > 0.65 else PLAIN  # a knot in the wood can pass for a small joker
        if 0.4 < size < 2.5 and (face.likeness > enough or any(_is_beside(face, other) for other in plain)):
            tiles.append(face)
    return tiles


def _is_clear(face: Face) -> bool:
    return face.presence >= CLEAR and face.chance >= CLEAR and face.likeness > LIKELY


def _is_a_set(face: Face, clear: list[Face]) -> bool:
    """Whether this find is really several tiles. Three in a row have the outline of one large tile."""
    if not clear:
        return False
    poses = np.array([other.pose for other in clear])
    within = poses[distances_from(face.pose, poses) < 0.9]
    return sum(0.4 < size_of(pose) / size_of(face.pose) < 0.7 for pose in within) > 1


def _is_beside(face: Face, other: Face) -> bool:
    size = size_of(face.pose)
    is_near = math.dist(face.pose[CENTRE], other.pose[CENTRE]) < size * 1.1
    return is_near and 0.75 < size / size_of(other.pose) < 1.33


def _seen(face: Face, picture: Image.Image, too_many: set[Tile]) -> SeenTile:
    x, y = (face.pose[CENTRE] / picture.size).clip(0, 1).tolist()
    size = size_of(face.pose) / picture.width
    sure = _is_clear(face) and not face.doubted and face.tile not in too_many and _is_in_view(face, picture)
    return SeenTile(face.tile, round(x, 4), round(y, 4), round(size, 4), sure)


def _is_in_view(face: Face, picture: Image.Image) -> bool:
    """Whether the whole tile is in the picture. At the edge, half of a 12 looks just like a 1."""
    reach = abs(face.pose[RIGHT:]).max(axis=0)
    return bool((face.pose[CENTRE] > reach).all() and (face.pose[CENTRE] + reach < picture.size).all())
