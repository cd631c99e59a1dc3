"""Weighs each tile against the rest of the photo: is it a 6 or a 9, red or orange, and does it stand out?

What makes a legal set plays no part, and a tile that is clear by itself is never changed, only doubted.
"""

import colorsys
import math
from dataclasses import replace
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from companion.photo.networks import CLEAR, UPRIGHT, Face
from companion.photo.picture import DOWN, RIGHT, TILE_SHAPE, Floats
from companion.photo.surfaces import lie_aside
from companion.rules.tiles import COLOURS

RED = list(COLOURS).index("r")
ORANGE = list(COLOURS).index("o")
HINT = 40  # the most that a hint multiplies the odds by
INKS_APART = 11  # degrees of hue


def settle_six_or_nine(row: list[Face]) -> list[Face]:
    """A 6 or 9 most likely faces the way that the other numbers in its row do, or else faces the camera."""
    upright = [float(face.numbers[UPRIGHT].sum()) for face in row if face.tile.number not in (6, 8, 9)]
    if upright:
        lead = sum(2 * chance - 1 for chance in upright)
    else:
        down = row[0].pose[DOWN]
        lead = float(down[1] / np.linalg.norm(down)) / 2
    weights = np.array([[HINT ** np.clip(lead / 2, -1, 1)], [1]], np.float32)
    return [_settled(face, replace(face, numbers=_weighed(face.numbers, weights))) for face in row]


def settle_red_or_orange(faces: list[Face]) -> list[Face]:
    """If the warm inks fall into two clear kinds, the redder is red and the other orange."""
    warm = sorted(filter(_is_warm, faces), key=_hue)
    if len(warm) < 2:
        return faces
    hues = [_hue(face) for face in warm]
    cut = max(range(1, len(hues)), key=lambda at: _contrast(hues[:at], hues[at:]))
    red = median(hues[:cut])
    orange = median(hues[cut:])
    # One ink in sun and shade also falls into two kinds, but then the reader sees no difference between them.
    redness = [face.colours[RED] for face in warm]
    if orange - red < INKS_APART or fmean(redness[:cut]) - fmean(redness[cut:]) < 0.1:
        return faces
    return [_nearer_ink(face, red, orange) for face in faces]


def _contrast(lower: list[float], higher: list[float]) -> float:
    """How well two lists of hues stand apart. This is Otsu's measure."""
    return len(lower) * len(higher) * (fmean(higher) - fmean(lower)) ** 2


def _nearer_ink(face: Face, red: float, orange: float) -> Face:
    if not _is_warm(face):
        return face
    leaning = (2 * _hue(face) - red - orange) / (orange - red)
    weights = np.array([1, HINT ** np.clip(leaning * 1.5, -1, 1)], np.float32)
    colours = face.colours.copy()
    colours[[RED, ORANGE]] = _weighed(colours[[RED, ORANGE]], weights)
    return _settled(face, replace(face, colours=colours))


def _is_warm(face: Face) -> bool:
    return face.tile.colour in ("r", "o")


def _hue(face: Face) -> float:
    """The hue of the most colourful pixels on the face, in degrees from pure red: crimson is below 0, yellow is 60."""
    pixels = face.cutout[9:-9, 10:-10].reshape(-1, 3)
    most_colourful = np.argsort(np.ptp(pixels, axis=1))[-20:]
    hue, _saturation, _value = colorsys.rgb_to_hsv(*pixels[most_colourful].mean(axis=0).tolist())
    return (hue * 360 + 180) % 360 - 180


def _settled(alone: Face, hinted: Face) -> Face:
    """A hint never changes a tile that was clear by itself. Where the two disagree, the tile is doubted."""
    if hinted.tile == alone.tile:
        return hinted
    return replace(alone if alone.chance >= CLEAR else hinted, doubted=True)


def _weighed(chances: Floats, weights: Floats) -> Floats:
    """Shifts chances among themselves, and keeps their sum."""
    weighed: Floats = chances * weights * chances.sum() / (chances * weights).sum()
    return weighed


def doubt_odd_ones(faces: list[Face], picture: Image.Image) -> list[Face]:
    """Doubts what differs from the photo's other tiles in size, shape or face, lies aside, or has glare on it."""
    leeway = 0.3 + 0.6 * math.log(slant_of(faces))  # at a slant, near tiles differ from far ones
    odd = _from_usual([[math.log(face.size)] for face in faces]) > leeway
    odd |= _from_usual([_squash(face) for face in faces]) > leeway + 0.05
    odd |= _has_other_ground(faces)
    odd |= lie_aside(picture, [face.pose for face in faces])
    well_lit = np.percentile([face.ground.sum() for face in faces], 80)
    odd |= [_has_glare(face, faces, well_lit) for face in faces]
    return [replace(face, doubted=True) if is_odd else face for face, is_odd in zip(faces, odd, strict=True)]


def slant_of(faces: list[Face]) -> float:
    """How many times the table is foreshortened: 1 from straight above, and 2 from 60° off."""
    usual = np.median([_squash(face) for face in faces], axis=0)
    return math.exp(math.hypot(*usual))


def _squash(face: Face) -> list[float]:
    """A vector for how far, and which way, the outline is squashed. Turning a tile on the table does not change it."""
    axes = face.pose[RIGHT:] * [[TILE_SHAPE], [1]]
    _turn, (long, short), ((x, y), _short_way) = np.linalg.svd(axes)
    length = math.log(long / short)
    angle = 2 * math.atan2(y, x)  # doubled, since an axis and its reverse are the same
    return [length * math.cos(angle), length * math.sin(angle)]


def _from_usual(vectors: list[list[float]] | Floats) -> Floats:
    """How far each vector is from the median."""
    distances: Floats = np.linalg.norm(vectors - np.median(vectors, axis=0), axis=1)
    return distances


def _has_other_ground(faces: list[Face]) -> NDArray[np.bool_]:
    """Which faces have another tint than the rest. Shade and mixed light change it too, so they widen the limit."""
    grounds = np.log([face.ground for face in faces])
    brightness = grounds.mean(axis=1, keepdims=True)
    tints = _from_usual(grounds - brightness)
    return np.greater(tints, 0.08 + np.median(tints) + 0.15 * _from_usual(brightness))


def _has_glare(face: Face, faces: list[Face], well_lit: float) -> bool:
    """Whether the face shines, and its ink is paler than on other tiles of that colour. Much of either is enough."""
    brightest = np.percentile(face.cutout[10:-10, 12:-12] @ face.ground, 97)
    shine = max(brightest / well_lit - 1, 0)
    inks = [other.ink for other in faces if other is not face and other.tile.colour == face.tile.colour]
    paleness = face.ink - median(inks or [face.ink])
    return bool(2 * shine + paleness > 0.4)
