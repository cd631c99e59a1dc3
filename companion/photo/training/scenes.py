"""Photos whose tiles are known: real ones with labels, and drawn tables and racks of a made-up box among clutter."""

import io
import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from random import choice, choices, gauss, randint, random, uniform
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from companion.photo.picture import CENTRE, DOWN, RIGHT, Cutter, Floats, Pose, distances_from, size_of, whitened
from companion.photo.training import clutter
from companion.photo.training.boxes import HEIGHT, WIDTH, Box, any_colour, shaded
from companion.rules.notation import parse_tiles
from companion.rules.tiles import COLOURS, JOKER, NUMBERS, Tile

SIDE = 448  # of a drawn scene, in pixels
CORNERS = np.array([[1, -1, -1], [1, 1, -1], [1, 1, 1], [1, -1, 1]], np.float32)  # times a pose


@dataclass
class Scene:
    cutter: Cutter
    tiles: list[Tile] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    decoys: list[Pose] = field(default_factory=list)  # things that only look like tiles
    labelled: bool = False


def labelled_scenes(folder: Path) -> list[Scene]:
    """The photos in a folder with a labels.json: {"photo.jpg": [{"tile": "r7", "corners": [[x, y], ...]}, ...]}."""
    scenes = []
    for name, labels in json.loads((folder / "labels.json").read_text()).items():
        cutter = Cutter(ImageOps.exif_transpose(Image.open(folder / name)).convert("RGB"))
        tiles = [parse_tiles(label["tile"])[0] for label in labels]
        poses = [_upright_pose(cutter, np.array(label["corners"], np.float32)) for label in labels]
        scenes.append(Scene(cutter, tiles, poses, labelled=True))
    return scenes


def _upright_pose(cutter: Cutter, corners: Floats) -> Pose:
    """Labels do not say which way is up. The numeral does: it is printed on the upper half."""
    centre = corners.mean(axis=0)
    x, y = (corners - centre).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    edges = (corners + np.roll(corners, 1, axis=0)) / 2 - centre
    poses = [np.array([centre, edges[turn - 1], edges[turn]]) for turn in range(4)]
    cutouts = whitened(np.array([cutter.cutout(pose) for pose in poses]))
    ink = np.maximum(0.75 - cutouts.min(axis=3), 0)
    top_heavy = ink[:, 9:24, 10:30].sum(axis=(1, 2)) - ink[:, 24:39, 10:30].sum(axis=(1, 2))
    tallness = np.array([np.linalg.norm(pose[DOWN]) / np.linalg.norm(pose[RIGHT]) for pose in poses])
    return poses[int(np.argmax(top_heavy * tallness**2))]


class Spot(NamedTuple):
    """Where a drawn tile lies on the table, in tile widths from the middle."""

    x: float
    y: float
    angle: float
    shows: float = 1  # how much of its height is not hidden


def table_layout(shape: float) -> list[Spot]:
    """Rows and loose tiles. `shape` is a tile's height in tile widths."""
    spots: list[Spot] = []
    is_tidy = random() < 0.5
    slack = choice([0.01, 0.04, 0.15])
    start = None
    for _row in range(randint(2, 14)):
        if start and random() < 0.45:
            start = _moved(start, uniform(-0.5, 0.5), shape + uniform(0.03, 0.4))
        else:
            start = Spot(uniform(-5, 3), uniform(-5, 5), gauss(0, 0.1) if is_tidy else uniform(0, math.tau))
        row = []
        along = 0.0
        for _tile in range(choice([1, 1, 3, 3, 4, 5, 7])):
            spot = _moved(start, along, gauss(0, slack / 1.5))
            turn = gauss(0, slack / 2) + choices([0, math.pi], [9, 1])[0]
            if all(_are_apart(spot, other, shape) for other in spots):
                row.append(spot._replace(angle=spot.angle + turn))
            along += 0.99 + abs(gauss(0, slack))
        spots += row
    return spots


def _moved(spot: Spot, right: float, down: float) -> Spot:
    cos = math.cos(spot.angle)
    sin = math.sin(spot.angle)
    return Spot(spot.x + right * cos - down * sin, spot.y + right * sin + down * cos, spot.angle)


def _are_apart(spot: Spot, other: Spot, shape: float) -> bool:
    is_parallel = abs(math.sin(spot.angle - other.angle)) < 0.15
    return math.hypot(spot.x - other.x, spot.y - other.y) > shape * (0.99 if is_parallel else 1.12)


def heap_layout(shape: float) -> list[Spot]:
    """Loose tiles pushed close together, each facing its own way."""
    spots: list[Spot] = []
    heading = choice([0, uniform(0, math.tau)])
    untidiness = choice([0.06, 0.2, 2])
    for _try in range(randint(30, 110)):
        angle = heading + randint(0, 3) * math.pi / 2 + gauss(0, untidiness)
        spot = Spot(uniform(-4, 4), uniform(-5, 5), angle)
        if all(math.hypot(spot.x - other.x, spot.y - other.y) > shape * 0.95 for other in spots):
            spots.append(spot)
    return spots


def rack_layout(shape: float) -> list[Spot]:
    """Tiers from the back to the front, each of which may hide the foot of the one behind."""
    tiers = randint(1, 3)
    shows = min(1, uniform(0.7, 1.15))
    step = shape * (shows if shows < 1 else uniform(1, 1.3))
    spots = []
    for tier in range(tiers):
        x = uniform(-5, -3)
        y = (tier - tiers / 2 + 0.5) * step
        chance_of_gap = choice([0, 0.3])
        while x < 4.5:
            turn = math.pi if shows == 1 and random() < 0.05 else 0
            spots.append(Spot(x, y, turn, shows if tier < tiers - 1 else 1))
            x += 1.01
            if random() < chance_of_gap:
                x += uniform(0, 2)
    return spots


class Camera:
    """Looks at the table from above, from a seat, or from nearly as low as the table's edge."""

    def __init__(self) -> None:
        self.tilt = choice([uniform(0, 0.3), uniform(0, 0.7), uniform(0, 1.1), uniform(0.7, 1.15)])
        self.zoom = uniform(36, 54)
        self.distance = uniform(10, 30)
        self.skew = choice([0, gauss(0, 0.15), uniform(-0.75, 0.75) * math.cos(self.tilt) ** 2])
        heading = choice([uniform(0, math.tau), gauss(-math.pi / 2, 0.15)])
        self.away = np.array([math.cos(heading), math.sin(heading)], np.float32)

    def sees(self, points: Floats) -> Floats:
        """Where points on the table are in the picture."""
        depth = points @ self.away
        flat = points - np.outer(depth * (1 - math.cos(self.tilt)), self.away)
        flat[:, 0] += self.skew * flat[:, 1]
        farness = 1 + depth * math.sin(self.tilt) / self.distance
        farness = farness.clip(min=0.2)  # a tile right at the lens would be drawn large enough to fill the memory
        return np.asarray(flat / farness[:, None] * self.zoom + SIDE / 2, np.float32)

    def pose(self, spot: Spot, shape: float) -> Pose:
        middles = [_moved(spot, 0.5, 0), _moved(spot, -0.5, 0), _moved(spot, 0, shape / 2), _moved(spot, 0, -shape / 2)]
        right, left, bottom, top = self.sees(np.array([(each.x, each.y) for each in middles], np.float32))
        return np.array([(right + left + bottom + top) / 4, (right - left) / 2, (bottom - top) / 2])

    def thickness(self) -> Floats:
        """The offset from a tile's face to the table beneath it."""
        return self.away * np.float32(-self.zoom * math.sin(self.tilt) * uniform(0.08, 0.25))


def drawn_scene(backdrops: list[Image.Image], real_jokers: list[Image.Image]) -> Scene:
    picture = clutter.backdrop(SIDE, backdrops)
    has_tiles = random() > 0.15
    decoys = []
    for _thing in range(choice([0, 0, 1, 2]) if has_tiles else 3):
        decoys += clutter.scatter(picture)
    laid = _lay_tiles(picture, Box(real_jokers)) if has_tiles else []
    if laid and decoys:
        covered = np.any([distances_from(pose, np.array(decoys)) < 1.8 for _tile, pose in laid], axis=0)
        decoys = [decoy for decoy, is_covered in zip(decoys, covered, strict=True) if not is_covered]
    for _tile, pose in laid:
        if random() < 0.05:
            x, y = (pose[CENTRE] + np.random.uniform(-0.6, 0.6, 2) @ pose[RIGHT:]).tolist()
            choice([clutter.cover, clutter.dazzle])(picture, x, y, size_of(pose))
    hand = Image.new("L", picture.size)
    if random() < 0.17:
        hand = clutter.hand(picture.size)
        picture.paste(clutter.skin(picture.size), mask=hand)

    scene = Scene(Cutter(_photographed(picture)))
    for tile, pose in laid:
        # A tile that a hand half hides still counts, so that it is shown as unsure and not left out.
        is_hidden = np.asarray(Cutter(hand).window(pose, 32, 44)).mean() > 255 * 0.6
        if tile is None:
            decoys.append(pose)
        elif _is_in_sight(pose, margin=0) and not is_hidden:
            scene.tiles.append(tile)
            scene.poses.append(pose)
    scene.decoys = [pose for pose in decoys if _is_in_sight(pose, margin=10)]
    return scene


def _lay_tiles(picture: Image.Image, box: Box) -> list[tuple[Tile | None, Pose]]:
    """Draws a table or a rack. Returns each tile, or None if it lies face down, and the pose of what shows of it."""
    camera = Camera()
    shape = uniform(1.25, 1.52)
    layout = choices([table_layout, heap_layout, rack_layout], [5, 2, 3])[0]
    spots = layout(shape)
    if layout is rack_layout:
        reach = max(abs(spot.y) for spot in spots) + uniform(0.5, 1.6)
        rack = np.array([[-5.5, 0.5 - reach], [5.5, 0.5 - reach], [5.5, reach], [-5.5, reach]], np.float32)
        ImageDraw.Draw(picture).polygon(camera.sees(rack).ravel().tolist(), choice([(20, 20, 24), any_colour()]))
    poses = [camera.pose(spot, shape) for spot in spots]
    _draw_shadows_and_sides(picture, poses, camera.thickness(), box)

    laid = []
    chance_of_back = choice([0, 0, 0.3])
    for spot, pose in zip(spots, poses, strict=True):
        tile = None if random() < chance_of_back else _any_tile()
        _paste(picture, box.front(tile) if tile else box.back(), box.outline, pose)
        shows = max(spot.shows, (box.level + box.height * 0.4) / HEIGHT)  # the numeral must show
        laid.append((tile, np.array([pose[CENTRE] - pose[DOWN] * (1 - shows), pose[RIGHT], pose[DOWN] * shows])))
    return laid


def _any_tile() -> Tile:
    """Tiles are dealt at random, so that the model cannot learn to guess one from its neighbours."""
    if random() < 0.07:
        return JOKER
    return Tile(choice(list(COLOURS)), choice(NUMBERS))


def _paste(picture: Image.Image, face: Image.Image, outline: Image.Image, pose: Pose) -> None:
    corners = CORNERS @ pose
    left, top = np.floor(corners.min(axis=0)).astype(int).tolist()
    right, bottom = np.ceil(corners.max(axis=0)).astype(int).tolist()
    into_face = np.linalg.inv(pose[RIGHT:]) * [WIDTH / 2, HEIGHT / 2]
    origin = ([left, top] - corners[0]) @ into_face
    terms = (*into_face[:, 0], origin[0], *into_face[:, 1], origin[1])
    face.putalpha(outline)
    face = face.transform((right - left, bottom - top), Image.Transform.AFFINE, terms, Image.Resampling.BILINEAR)
    picture.paste(face, (left, top), face)


def _is_in_sight(pose: Pose, margin: float) -> bool:
    return bool(margin < pose[CENTRE].min() and pose[CENTRE].max() < SIDE - margin)


def _draw_shadows_and_sides(picture: Image.Image, poses: list[Pose], thickness: Floats, box: Box) -> None:
    shadows = Image.new("L", picture.size)
    fall = thickness + np.random.normal(0, 3, 2)
    darkness = randint(40, 190)
    for pose in poses:
        ImageDraw.Draw(shadows).polygon((CORNERS @ pose + fall).ravel().tolist(), darkness)
    picture.paste((0, 0, 0), mask=shadows.filter(ImageFilter.BoxBlur(uniform(1, 4))))
    side = shaded(box.face, uniform(0.55, 1))
    for pose in poses:
        for depth in (1, 0.6, 0.3):
            ImageDraw.Draw(picture).polygon((CORNERS @ pose + thickness * depth).ravel().tolist(), side)


def _photographed(picture: Image.Image) -> Image.Image:
    picture = clutter.unevenly_lit(picture)
    if random() < 0.15:
        clutter.add_reflection(picture)
    if random() < 0.5:
        picture = picture.filter(choice([ImageFilter.BoxBlur(uniform(0.3, 1.3)), ImageFilter.SHARPEN()]))
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=randint(45, 95))
    return Image.open(file).convert("RGB")
