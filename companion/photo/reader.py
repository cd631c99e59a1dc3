"""The steps from a file to a reading, and which of the networks' finds count as tiles."""

import math
from statistics import median

from PIL import Image

from companion.photo import Reading, SeenTile
from companion.photo.doubts import doubt_odd_ones, settle_red_or_orange, settle_six_or_nine, slant_of
from companion.photo.networks import CLEAR, Face, distinct, find_places, read_places
from companion.photo.picture import CENTRE, RIGHT, upright_picture
from companion.photo.rows import rows_of, sets_of
from companion.rules.language import Text, _
from companion.rules.problems import Problem, Refused
from companion.rules.sets import box_problems
from companion.rules.tiles import Box, Tile

# Steps of a face's `likeness`: below FAINT it is dropped, below LIKELY it is unsure, and above PLAIN it sets the size.
FAINT = 0.2
LIKELY = 0.48
PLAIN = 0.62

BEYOND_DOUBT = 0.97  # the chance that a sure tile needs in a photo that should be taken again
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
    advice = _advice(faces, picture)
    least_chance = BEYOND_DOUBT if advice else CLEAR
    sets = []
    for row in sets_of(rows):
        sets.append(tuple(_seen(face, picture, too_many, least_chance) for face in row))
    return Reading(tuple(sets), advice)


def _advice(faces: list[Face], picture: Image.Image) -> Text | None:
    """How to take the photo again, if its tiles are too slanted or too small to trust."""
    if slant_of(faces) > STEEPEST_SLANT:
        return _("Tiles may be wrong or missing. Take the photo again from straight above.")
    usual_size = median(face.size for face in faces)
    if usual_size < max(FEWEST_PIXELS, max(picture.size) / MOST_TILES_ACROSS):
        return _("Tiles may be wrong or missing. Take the photo again from closer up.")
    return None


def _tiles_among(faces: list[Face]) -> list[Face]:
    """Drops what is too faint, found twice, or far from the size of the plain tiles."""
    faces = [face for face in faces if face.likeness > FAINT]
    faces.sort(key=lambda face: -face.likeness)
    # Two places may have come to the same tile, and the loop of a large numeral can pass for a small tile.
    faces = [faces[index] for index in distinct([face.pose for face in faces], sizes_apart=math.inf)]
    plain = [face for face in faces if face.likeness > PLAIN and face.presence > CLEAR]
    if not plain:
        return []
    usual_size = median(face.size for face in plain)
    faces = [face for face in faces if 0.4 < face.size / usual_size < 2.5]
    return [face for face in faces if face.likeness > PLAIN or _is_sized_like_nearest(face, plain)]


def _is_sized_like_nearest(face: Face, plain: list[Face]) -> bool:
    """A faint find of the right size is likely a tile under glare or a finger. It is better shown than left out."""
    nearest = min(plain, key=lambda other: math.dist(face.pose[CENTRE], other.pose[CENTRE]))
    return 0.75 < face.size / nearest.size < 1.33


def _seen(face: Face, picture: Image.Image, too_many: set[Tile], least_chance: float) -> SeenTile:
    x, y = (face.pose[CENTRE] / picture.size).clip(0, 1).tolist()
    size = face.size / picture.width
    is_clear = min(face.presence, face.chance) >= least_chance and face.likeness > LIKELY
    sure = is_clear and not face.doubted and face.tile not in too_many and _is_in_view(face, picture)
    return SeenTile(face.tile, round(x, 4), round(y, 4), round(size, 4), sure)


def _is_in_view(face: Face, picture: Image.Image) -> bool:
    """Whether the whole tile is in the picture. At the edge, half of a 12 looks just like a 1."""
    reach = abs(face.pose[RIGHT:]).max(axis=0)
    return bool((face.pose[CENTRE] > reach).all() and (face.pose[CENTRE] + reach < picture.size).all())
