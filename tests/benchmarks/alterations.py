"""Worse copies of a photo. Each alteration gives the copy, and a function that says where a point went."""

import math
from functools import partial

import numpy as np
from PIL import Image, ImageFilter

from tests.photo.drawing import bottle, lid


def scaled(side, picture):
    factor = side / max(picture.size)
    size = [round(length * factor) for length in picture.size]
    return picture.resize(size, Image.Resampling.LANCZOS), lambda x, y: (x * factor, y * factor)


def turned(degrees, picture):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return _warped(picture, [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def slanted(degrees, picture):
    """As from a seat at the table: the far side is smaller."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return _warped(picture, [[1, 0, 0], [0, cos, 0], [0, -sin / max(picture.size) / 1.2, 1]])


def lit(gains, grain, picture):
    return _exposed(picture, np.array(gains, float), grain)


def shadowed(picture):
    """Slanting bars of shade, whose edges cross tiles."""
    y, x = np.indices((picture.height, picture.width)) / max(picture.size)
    return _exposed(picture, 0.7 + np.clip(np.sin(18 * x + 9 * y) * 2, -0.3, 0.3)[..., None], 2)


def blurred(picture):
    return picture.filter(ImageFilter.GaussianBlur(max(picture.size) / 500)), _in_place


def glaring(picture):
    """Small reflections of a warm lamp all over, some of which fall on a numeral."""
    y, x = np.indices((picture.height, picture.width)) / max(picture.size)
    spots = np.maximum(np.sin(47 * x + 11 * y) * np.sin(41 * y - 9 * x), 0)[..., None] ** 4
    pixels = np.asarray(picture) + spots * [200, 170, 130]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), _in_place


def cluttered(picture):
    """Beside the tiles lie a bottle with stickers, and a lid with three tiles printed on it."""
    side = round(picture.height * 0.4)
    copy = Image.new("RGB", (picture.width + side, picture.height), "gray")
    copy.paste(picture)
    copy.paste(lid().resize((side, side)), (picture.width, 0))
    copy.paste(bottle().resize((side, side)), (picture.width, picture.height - side))
    return copy, _in_place


def _in_place(x, y):
    return x, y


def _exposed(picture, gains, grain):
    pixels = np.asarray(picture) * gains
    pixels += np.random.default_rng(0).normal(0, grain, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), _in_place


def _warped(picture, about_centre):
    """The copy grows so that no corner is lost."""
    width, height = picture.size
    matrix = np.array(about_centre) @ _shift(-width / 2, -height / 2)
    corners = np.array([_moved(matrix, x, y) for x in (0, width) for y in (0, height)])
    matrix = _shift(*-corners.min(axis=0)) @ matrix
    back = np.linalg.inv(matrix)
    size, terms = np.ptp(corners, axis=0).round().astype(int).tolist(), (back / back[2, 2]).ravel()[:8].tolist()
    copy = picture.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC, fillcolor="gray")
    return copy, partial(_moved, matrix)


def _shift(x, y):
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _moved(matrix, x, y):
    across, down, depth = matrix @ (x, y, 1)
    return across / depth, down / depth


ALTERATIONS = {
    "At 1,600 pixels, as the page sends": partial(scaled, 1600),
    "At 600 pixels": partial(scaled, 600),
    "Turned 35°": partial(turned, 35),
    "Turned 90°": partial(turned, 90),
    "Turned 180°": partial(turned, 180),
    "Slanted 40°": partial(slanted, 40),
    "Dim and grainy": partial(lit, (0.3, 0.3, 0.3), 5),
    "Warm lamp": partial(lit, (1, 0.8, 0.5), 2),
    "Cold light": partial(lit, (0.75, 0.9, 1.1), 2),
    "Hard shadows": shadowed,
    "Blurred": blurred,
    "Slanted 55°": partial(slanted, 55),
    "At 300 pixels": partial(scaled, 300),
    "Glare": glaring,
    "Beside stickers and a lid": cluttered,
}
