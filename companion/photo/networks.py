"""Runs the model's two networks: the finder marks places where a tile may lie, and the reader reads each place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image

from companion.photo.picture import (
    CENTRE,
    CUTOUT_HEIGHT,
    CUTOUT_WIDTH,
    STRAIGHT,
    Cutter,
    Floats,
    Pose,
    distances_from,
    face_colours,
    placed,
    pose_at,
    size_of,
    whitened,
)
from companion.rules.tiles import COLOURS, JOKER, Tile

OUTPUTS = {"finder": ["cells"], "reader": ["faces", "colours", "poses"]}

SCALES = [640, 400, 256, 160, 96, 64]  # the picture's longest side
FINEST_SCALE = 1024  # takes longer than all the others, and only small tiles need it
CELL = 4  # the finder answers for each square of this many pixels
USUAL_SIZE = 24  # of a tile, in pixels, as the finder learnt it
LEAST_SCORE = 0.25
MOST_PLACES = 220  # more than the largest box holds

# The reader's answers are the joker and the 13 numbers upright, the same upside down, and two more.
FACES = 14
SIDEWAYS = 2 * FACES
NO_TILE = 2 * FACES + 1
UPRIGHT, UPSIDE_DOWN = range(2)
QUARTER_TURN = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], np.float32)
CLEAR = 0.9  # the chance from which a reading counts as clear
MOST_LOOKS = 4
BATCH = 32


@dataclass(frozen=True)
class Place:
    """Where a tile may lie. The pose may be half a turn out."""

    pose: Pose
    score: float  # how much it looks like a tile from afar, from 0 to 1


@dataclass(frozen=True)
class Face:
    """What the reader makes of a place."""

    pose: Pose
    cutout: Floats  # what was read, whitened
    ground: Floats  # the colour that the numeral is printed on, before whitening
    straight: bool  # the cutout already had this pose, or nearly
    score: float  # of the place
    presence: float  # the chance that this is a tile at all
    numbers: Floats  # chances by way up and number; 0 is the joker
    colours: Floats  # chances, in the order of COLOURS
    doubted: bool = False  # the rest of the photo speaks against how it looks

    @property
    def likeness(self) -> float:
        """How much both networks take this for a tile, from 0 to 1."""
        return self.score * self.presence

    @property
    def size(self) -> float:
        """The side of a square with the tile's area."""
        return size_of(self.pose)

    @cached_property
    def ink(self) -> float:
        """The lightness of the darkest ink, where the ground is 1."""
        return float(np.percentile(self.cutout[8:-8, 10:-10].min(axis=2), 2))

    @cached_property
    def tile(self) -> Tile:
        """The likeliest tile."""
        number = int(self.numbers.sum(axis=0).argmax())
        if number == 0:
            return JOKER
        return Tile(list(COLOURS)[self.colours.argmax()], number)

    @property
    def chance(self) -> float:
        """The chance of that tile's number or of its colour, whichever is less certain."""
        chance = float(self.numbers.sum(axis=0).max())
        if self.tile.is_joker:
            return chance
        return min(chance, float(self.colours.max()))


def find_places(picture: Image.Image) -> list[Place]:
    """Looks over the whole picture at several scales, and returns the likeliest places first."""
    places = list(_places_at(SCALES, picture))
    smallest = min((size_of(place.pose) for place in places if place.score > 0.5), default=0)
    if smallest < max(picture.size) / 32:
        places += _places_at([FINEST_SCALE], picture)
    places.sort(key=lambda place: -place.score)
    poses = [place.pose for place in places[: MOST_PLACES * 4]]
    return [places[index] for index in distinct(poses, sizes_apart=1.5)[:MOST_PLACES]]


def _places_at(scales: list[int], picture: Image.Image) -> Iterator[Place]:
    scaled = picture
    for side in scales:
        width, height = (16 * max(1, round(length * side / max(picture.size) / 16)) for length in picture.size)
        scaled = scaled.resize((width, height), Image.Resampling.BILINEAR)
        if side == scales[0]:
            scaled = _brightened(scaled)
        stretch = np.array([picture.width / width, picture.height / height], np.float32)
        for place in _peaks(scaled):
            yield Place(place.pose * stretch, place.score)


def distinct(poses: list[Pose], sizes_apart: float) -> list[int]:
    """The indexes of the poses that do not lie on an earlier one, unless their sizes are that many times apart."""
    stacked = np.array(poses)
    sizes = np.array([size_of(pose) for pose in poses])
    free = np.ones(len(poses), bool)
    kept = []
    for index, pose in enumerate(poses):
        if free[index]:
            kept.append(index)
            on_it = distances_from(pose, stacked) < 1.1  # a find on the seam of two tiles is at 1, and a neighbour at 2
            alike = (sizes < sizes[index] * sizes_apart) & (sizes > sizes[index] / sizes_apart)
            free &= ~(on_it & alike)
    return kept


def _brightened(picture: Image.Image) -> Image.Image:
    """Lifts a dim photo, and takes out some of a lamp's colour, going by so few pixels that one tile may hold them."""
    pixels = np.asarray(picture)
    brightest = np.percentile(pixels[::4, ::4], 99.95, axis=(0, 1))
    gains = np.clip(225 / np.maximum(brightest, 1), 1, 4)
    return Image.fromarray(cv2.transform(pixels, np.diag(gains)))


def _peaks(picture: Image.Image) -> Iterator[Place]:
    """The places whose cell scores at least as high as the eight around it."""
    pixels = np.asarray(picture, np.float32) / np.float32(255)
    cells = _run("finder", pixels[None])[0][0]
    scores = (1 + np.tanh(cells[0] / 2)) / 2
    highest_around = cv2.dilate(scores, np.ones((3, 3)))
    for row, column in np.argwhere(scores >= highest_around.clip(min=LEAST_SCORE)):
        yield Place(pose_in_cell(cells, row, column), float(scores[row, column]))


def pose_in_cell(cells: Floats, row: int, column: int) -> Pose:
    """The pose that the finder gives in one cell of its answer."""
    log_size, cos, sin, right, down = cells[1:, row, column].tolist()
    x = (column + 0.5 + right) * CELL
    y = (row + 0.5 + down) * CELL
    return pose_at(x, y, USUAL_SIZE * math.exp(log_size), math.atan2(sin, cos) / 2)


def read_places(picture: Image.Image, places: list[Place]) -> list[Face]:
    """Reads each place, and drops those that plainly hold no tile.

    Each look straightens the cutout for the next. All places get two looks, and those that are not yet clear get more.
    """
    cutter = Cutter(picture)
    done = []
    for look in range(1, MOST_LOOKS + 1):
        faces: list[Face] = []
        for start in range(0, len(places), BATCH):
            faces += _look(cutter, places[start : start + BATCH])
        places = []
        for face in faces:
            if look == MOST_LOOKS or (look > 1 and face.straight and face.chance > CLEAR):
                done.append(face)
            elif face.presence > 0.03 * look:
                places.append(Place(face.pose, face.score))
    return done


def _look(cutter: Cutter, places: list[Place]) -> Iterator[Face]:
    as_lit = np.array([cutter.cutout(place.pose) for place in places])
    cutouts = whitened(as_lit)
    looks = zip(places, cutouts, face_colours(as_lit), *_read_both_ways(cutouts), strict=True)
    for place, cutout, ground, odds, colour_odds, pose in looks:
        if size_of(pose) <= 0.5:
            continue
        chances = _chances(odds[:NO_TILE])
        if chances[SIDEWAYS] > 0.5:
            pose = QUARTER_TURN @ pose
        yield Face(
            pose=placed(place.pose, pose),
            cutout=cutout,
            ground=ground,
            straight=bool(np.abs(pose - STRAIGHT).max() < 0.1),
            score=place.score,
            presence=float(1 - _chances(odds)[NO_TILE]),
            numbers=chances[:SIDEWAYS].reshape(2, FACES),
            colours=_chances(colour_odds),
        )


def _read_both_ways(cutouts: Floats) -> tuple[Floats, Floats, Floats]:
    """Reads each cutout as it is and turned round. Returns the means of the faces' odds, the colours' and the poses."""
    odds, colours, poses = _run("reader", cutouts)
    turned_odds, turned_colours, turned_poses = _run("reader", cutouts[:, ::-1, ::-1])
    turned_odds[:, :SIDEWAYS] = np.roll(turned_odds[:, :SIDEWAYS], FACES, axis=1)
    turned_poses[:, CENTRE] *= -1
    return (odds + turned_odds) / 2, (colours + turned_colours) / 2, (poses + turned_poses) / 2


def _chances(log_odds: Floats) -> Floats:
    weights = np.exp(log_odds - log_odds.max())
    chances: Floats = weights / weights.sum()
    return chances


def try_out() -> None:
    """Runs both networks on a blank picture. Raises whatever keeps them from working."""
    _run("finder", np.zeros((1, 64, 64, 3), np.float32))
    _run("reader", np.zeros((1, CUTOUT_HEIGHT, CUTOUT_WIDTH, 3), np.float32))


def _run(name: str, pictures: Floats) -> list[Floats]:
    """Gives a network a stack of pictures, each as rows of RGB pixels, and returns its outputs."""
    network = _loaded(name)
    network.setInput(np.ascontiguousarray(pictures.transpose(0, 3, 1, 2)))
    return [np.array(output, np.float32) for output in network.forward(OUTPUTS[name])]


@cache
def _loaded(name: str) -> cv2.dnn.Net:
    cv2.setNumThreads(1)  # the other cores are the scoreboard's
    model = files("companion.photo").joinpath("model", f"{name}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
