"""Batches for the two networks, cut from real and drawn scenes and spoiled as cameras spoil them."""

import math
from collections import deque
from random import choice, choices, gauss, random, uniform
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from companion.photo.networks import CELL, NO_TILE, QUARTER_TURN, USUAL_SIZE, pose_in_cell
from companion.photo.picture import (
    CENTRE,
    CUTOUT_HEIGHT,
    CUTOUT_WIDTH,
    DOWN,
    RIGHT,
    STRAIGHT,
    Floats,
    Pose,
    distances_from,
    placed,
    pose_at,
    seen_from,
    size_of,
    whitened,
)
from companion.photo.training import clutter
from companion.photo.training.scenes import Scene, drawn_scene
from companion.rules.tiles import COLOURS

WINDOW = 112  # the side of what the finder is shown, in pixels
NO_COLOUR = -100  # which the loss leaves out


class ReaderLesson(NamedTuple):
    cutout: Floats
    number: int = NO_TILE
    colour: int = NO_COLOUR
    pose: Pose = STRAIGHT  # as the cutout shows it
    trust: np.float32 = np.float32(0)  # in that pose


class Lessons:
    """The real scenes, the latest drawn ones, and the places that have fooled the finder."""

    def __init__(self, real: list[Scene], backdrops: list[Image.Image]) -> None:
        self.real = real
        self.weights = [2 + len(scene.tiles) for scene in real]
        self.backdrops = backdrops + [scene.cutter.picture for scene in real if not scene.tiles] * 3
        self.jokers = [joker for scene in real for joker in _jokers_in(scene)]
        self.drawn: deque[Scene] = deque(maxlen=800)
        self.mistakes: deque[tuple[Scene, Pose]] = deque(maxlen=1500)
        self.last_views: list[tuple[Scene, Pose]] = []
        for _ in range(100):
            self.draw_scene()

    def draw_scene(self) -> None:
        self.drawn.append(drawn_scene(self.backdrops, self.jokers))

    def _any_scene(self, real_share: float) -> Scene:
        if random() < real_share:
            return choices(self.real, self.weights)[0]
        return choice(self.drawn)

    def for_finder(self, count: int) -> tuple[Floats, Floats]:
        """Windows on scenes, and the finder's target for each. A quarter show its earlier mistakes."""
        views = []
        if self.mistakes:
            for scene, pose in choices(self.mistakes, k=count // 4):
                views.append((scene, _view_of(scene, pose, size_of(pose) / uniform(16, 36))))
        while len(views) < count:
            scene = self._any_scene(real_share=0.33)
            views.append((scene, _finder_view(scene)))
        self.last_views = views
        windows = np.array([scene.cutter.window(view, WINDOW, WINDOW) for scene, view in views], np.float32)
        targets = np.array([_finder_target(scene, view) for scene, view in views])
        return _exposed(windows) / np.float32(255), targets

    def note_mistakes(self, false_finds: Floats) -> None:
        """Keeps what fooled the finder in its last batch, to be shown to both networks again."""
        for (scene, view), cells in zip(self.last_views, false_finds, strict=True):
            row, column = divmod(int(cells[0].argmax()), WINDOW // CELL)
            in_window = pose_in_cell(cells, row, column)
            in_window[CENTRE] -= WINDOW / 2
            pose = placed(view, in_window * np.float32(2 / WINDOW))
            inside = (pose[CENTRE] > 0).all() and (pose[CENTRE] < scene.cutter.picture.size).all()
            if cells[0, row, column] > -1.7 and inside and _misses_every_tile(scene, pose):
                self.mistakes.append((scene, pose))

    def for_reader(self, count: int) -> list[NDArray[Any]]:
        """One array for each field of ReaderLesson."""
        cutouts, *answers = zip(*(self._reader_lesson() for _ in range(count)), strict=True)
        spoiled = _exposed(np.array([_hard_to_see(cutout) for cutout in cutouts]))
        return [whitened(spoiled), *map(np.array, answers)]

    def _reader_lesson(self) -> ReaderLesson:
        scene = self._any_scene(real_share=0.22)
        kind = random()
        if kind < 0.11 and self.mistakes:
            scene, pose = choice(self.mistakes)
            return ReaderLesson(scene.cutter.cutout(_nudged(pose, 0.15)))
        if kind < 0.23 or not scene.poses:
            return ReaderLesson(scene.cutter.cutout(_off_a_tile(scene)))
        return _tile_lesson(scene)


def _jokers_in(scene: Scene) -> list[Image.Image]:
    """The ink of each large joker, as a mask."""
    masks = []
    for tile, pose in zip(scene.tiles, scene.poses, strict=True):
        if tile.is_joker and size_of(pose) > 70:
            lightness = np.array(scene.cutter.window(pose, 64, 90), np.float32)[6:60, 5:-5].min(axis=2)
            ink = 1 - (lightness - lightness.min()) / (np.percentile(lightness, 70) - lightness.min())
            masks.append(Image.fromarray((np.clip(ink * 1.6 - 0.2, 0, 1) * 255).astype(np.uint8)))
    return masks


def _exposed(pictures: Floats) -> Floats:
    """Gives each picture another contrast, saturation, lamp, exposure and grain."""

    def each(low: float, high: float, channels: int = 1) -> Floats:
        return np.random.uniform(low, high, (len(pictures), 1, 1, channels)).astype(np.float32)

    pixels = np.exp(np.log(pictures / 255 + 0.002) * np.exp(each(-0.35, 0.35)))
    grey = pixels @ np.full((3, 3), 1 / 3, np.float32)
    pixels = grey + (pixels - grey) * each(0.65, 1.25)
    warmth = np.exp(each(-0.15, 0.3) * np.array([1, 0, -1.3], np.float32))
    pixels *= np.exp(each(-0.9, 0.3)) * each(0.94, 1.06, 3) * warmth
    pixels += each(-0.04, 0.08)
    pixels += np.random.normal(size=pixels.shape[1:]).astype(np.float32) * each(0, 0.16) ** 2
    exposed: Floats = pixels.clip(0, 1) * 255
    return exposed


def _hard_to_see(cutout: Floats) -> Floats:
    """Now and then adds glare, a cover or blur. Tiles and other things get the same, so that none hints at a joker."""
    if random() < 0.1:
        cutout = _with_glare(cutout)
    if random() < 0.05:
        cutout = _with_glint(cutout)
    if random() < 0.03:
        picture = Image.fromarray(cutout.clip(0, 255).astype(np.uint8))
        clutter.cover(picture, uniform(10, 30), uniform(10, 38), 35)
        cutout = np.asarray(picture, np.float32)
    if random() < 0.22:  # far off, shaken, or foreshortened
        sharpness = uniform(0.35, 0.85)
        size = [round(side * sharpness * uniform(0.8, 1.2)) for side in (CUTOUT_WIDTH, CUTOUT_HEIGHT)]
        small = cv2.resize(cutout, size, interpolation=cv2.INTER_AREA)
        cutout = np.asarray(cv2.resize(small, (CUTOUT_WIDTH, CUTOUT_HEIGHT)), np.float32)
    return cutout


def _with_glare(cutout: Floats) -> Floats:
    """Adds a lamp's reflection, white or warm, smooth or speckled, about where a numeral is."""
    y, x = np.indices((CUTOUT_HEIGHT, CUTOUT_WIDTH))
    across = (x - uniform(12, 28)) / uniform(4, 14)
    along = (y - uniform(12, 36)) / uniform(4, 14)
    speckles = np.random.normal(1, uniform(0, 0.3), x.shape)
    strength = np.exp(-(across**2 + along**2) / 2) * uniform(0.3, 0.95) * speckles
    warmth = choice([0, 0, random()])
    lamp = np.array([1, 1 - warmth * 0.25, 1 - warmth * 0.55])
    glaring = cutout + (255 - cutout) * strength.clip(0, 0.9)[..., None] * lamp
    return np.asarray(glaring, np.float32)


def _with_glint(cutout: Floats) -> Floats:
    """Adds a small, bright reflection that may wipe out one stroke, so that an 8 looks like a 3."""
    y, x = np.indices((CUTOUT_HEIGHT, CUTOUT_WIDTH))
    across = (x - uniform(12, 28)) / uniform(1.5, 5)
    along = (y - uniform(12, 32)) / uniform(1.5, 5)
    strength = np.exp(-(across**2 + along**2) / 2) * uniform(120, 320)
    warmth = random()
    lamp = np.array([1, 1 - warmth * 0.2, 1 - warmth * 0.45])
    return np.asarray(np.minimum(cutout + strength[..., None] * lamp, 255), np.float32)


def _anywhere(scene: Scene) -> Pose:
    width, height = scene.cutter.picture.size
    return pose_at(uniform(0, width), uniform(0, height), uniform(30, 130), uniform(0, math.tau))


def _rotation(angle: float) -> Floats:
    return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]], np.float32)


def _any_slant(scene: Scene) -> Floats:
    """A matrix that makes a real photo look as if the camera had been lower. Drawn scenes have a slant of their own."""
    if not scene.labelled or random() < 0.7:
        return np.eye(2, dtype=np.float32)
    stretch = math.sqrt(uniform(1, 2))
    turn = _rotation(uniform(0, math.pi))
    return turn @ np.diag([stretch, 1 / stretch]).astype(np.float32) @ turn.T


def _finder_view(scene: Scene) -> Pose:
    focus = choice([*scene.decoys, _anywhere(scene)])
    if scene.poses and random() < 0.7:
        focus = choice(scene.poses)
    typical_size = size_of(choice(scene.poses or [focus]))
    shown_size = math.exp(uniform(math.log(12), math.log(38)))
    if random() < 0.12:
        shown_size = 60 * 5 ** random()  # too large to count as a tile
    return _view_of(scene, focus, typical_size / shown_size)


def _view_of(scene: Scene, focus: Pose, shrinking: float) -> Pose:
    """A window that has the focus somewhere in it."""
    half = shrinking * WINDOW / 2
    distortion = np.eye(2) + np.random.normal(0, 0.1 if scene.labelled else 0.06, (2, 2)).clip(-0.3, 0.3)
    axes = _rotation(choice([uniform(0, math.tau), gauss(0, 0.1)])) @ distortion @ _any_slant(scene) * half
    middle = np.array(scene.cutter.picture.size) / 2
    slack = np.maximum(middle - half * 0.8, 0)
    centre = np.clip(focus[CENTRE] + np.random.uniform(-0.7, 0.7, 2) * half, middle - slack, middle + slack)
    return np.array([centre, *axes], np.float32)


def _finder_target(scene: Scene, view: Pose) -> Floats:
    """For each cell: nearness to a centre, weight, log size, axis and offset."""
    cells = WINDOW // CELL
    target = np.zeros((7, cells, cells), np.float32)
    if not scene.poses:
        return target
    grid = np.stack(np.meshgrid(np.arange(cells) + 0.5, np.arange(cells) + 0.5), axis=-1).astype(np.float32)
    for pose in seen_from(view, np.array(scene.poses)) * cells / 2:
        size = size_of(pose) * CELL
        if size > 56 or np.abs(pose[CENTRE]).max() > cells / 2 + 1:
            continue
        offset = pose[CENTRE] + cells / 2 - grid
        nearness = np.exp(-(offset**2).sum(axis=-1) / (2 * (size / CELL * 0.16) ** 2))
        mine = (nearness > target[0]) & (nearness > 0.02)
        axis = 2 * math.atan2(pose[RIGHT, 1], pose[RIGHT, 0])
        target[0, mine] = nearness[mine]
        target[1, mine] = (nearness / nearness.sum())[mine]
        target[2:5, mine] = np.array([[math.log(size / USUAL_SIZE)], [math.cos(axis)], [math.sin(axis)]])
        target[5:, mine] = offset[mine].T
    return target


def _nudged(pose: Pose, spread: float) -> Pose:
    seen = STRAIGHT + np.random.normal(0, spread, (3, 2)).clip(-0.4, 0.4)
    return placed(pose, seen.astype(np.float32))


def _as_found(pose: Pose) -> Pose:
    """The pose as the finder hands it over: a plain rectangle, a little off, and sometimes at any angle."""
    angle = math.atan2(pose[RIGHT, 1], pose[RIGHT, 0])
    angle += gauss(0, 0.25) if random() < 0.7 else uniform(0, math.tau)
    x, y = pose[CENTRE] + np.random.normal(0, 0.07, 2) * size_of(pose)
    return pose_at(x, y, size_of(pose) * math.exp(gauss(0, 0.13)), angle)


def _on_one_digit(pose: Pose) -> Pose:
    """At a slant, half of a 12 has the outline of an upright tile. The reader must widen it to the whole."""
    half = np.array([[choice([-1, 1]) * uniform(0.3, 0.55), 0], [uniform(0.45, 0.7), 0], [0, uniform(0.8, 1.1)]])
    return _nudged(placed(pose, half.astype(np.float32)), 0.07)


def _tile_lesson(scene: Scene) -> ReaderLesson:
    tile, pose = choice(list(zip(scene.tiles, scene.poses, strict=True)))
    if tile.number >= 10 and random() < 0.15:
        view = _on_one_digit(pose)
    elif random() < 0.4:
        slant = _any_slant(scene)
        view = _as_found(pose @ slant) @ np.linalg.inv(slant).astype(np.float32)
    else:
        view = _nudged(pose, choice([0.04, 0.07, 0.15]))
        if random() < 0.1:
            view = QUARTER_TURN @ view
    if random() < 0.4:
        view[RIGHT:] *= -1
    return ReaderLesson(
        cutout=scene.cutter.cutout(view),
        number=tile.number,
        colour=NO_COLOUR if tile.is_joker else list(COLOURS).index(str(tile.colour)),
        pose=seen_from(view, pose),
        trust=np.float32(0.3 if scene.labelled else 1),  # labels are rectangles, even where a tile lies at a slant
    )


def _off_a_tile(scene: Scene) -> Pose:
    """A pose that might be taken for a tile's, and is none."""
    while True:
        if scene.poses and random() < 0.15:  # a short set has the outline of one large tile
            view = _nudged(QUARTER_TURN @ choice(scene.poses), 0.1)
            view[DOWN] *= uniform(2.8, 4)
        elif scene.decoys and random() < 0.7:
            view = _nudged(choice(scene.decoys), 0.1)
            view[RIGHT:] *= choice([1, -1])
            view[DOWN] *= uniform(0.7, 1)  # as the reader would fit it to a square key
        elif scene.poses and random() < 0.6:  # between two tiles, or across several
            view = choice(scene.poses).copy()
            view[CENTRE] += view[choice([RIGHT, DOWN])] * choice([1, -1]) * uniform(0.8, 1.3)
            view[RIGHT:] *= choice([1, 1, 0.5, 2.5])
        else:
            view = _anywhere(scene)
        if _misses_every_tile(scene, view):
            return view


def _misses_every_tile(scene: Scene, view: Pose) -> bool:
    poses = np.array(scene.poses, np.float32).reshape(-1, 3, 2)
    near = poses[distances_from(view, poses) < 0.75]
    return not any(0.62 < size_of(pose) / size_of(view) < 1.8 for pose in near)
