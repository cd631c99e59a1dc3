"""What else is on a table: cloths, keyboards, paper, dice, stickers, hands, shadows and reflections."""

import math
import string
from random import choice, choices, randint, random, uniform

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from companion.photo.picture import Pose, pose_at
from companion.photo.training.boxes import (
    JOKER_SIGNS,
    SYMBOLS,
    Colour,
    any_colour,
    any_font,
    drawn_joker,
    hsv,
    lettering,
    shaded,
    stamp,
)

Size = tuple[int, int]
# A picture of a thing, and the x, y and size of each part of it that might pass for a tile.
Thing = tuple[Image.Image, list[tuple[float, float, float]]]

INK = (20, 20, 20)
BALLPOINT = (20, 40, 150)
STICKER_SIGNS = JOKER_SIGNS + "🌵🌸🌴🍀🍄🍉🍕🍩🐈🐕🐙🐝🐢🦋🚀🚲⚓⚽☕☮☯♻❄❤🎵🔥"


def noise(columns: int, rows: int, size: Size) -> Image.Image:
    grains = Image.fromarray(np.random.randint(0, 256, (rows, columns), np.uint8))
    return grains.resize(size, Image.Resampling.BICUBIC)


def backdrop(side: int, pictures: list[Image.Image]) -> Image.Image:
    """Part of a picture without tiles, or drawn wood, cloth or a plain top."""
    if pictures and random() < 0.45:
        picture = choice(pictures)
        part = round(min(picture.size) * uniform(0.35, 1))
        left = randint(0, picture.width - part)
        top = randint(0, picture.height - part)
        return picture.resize((side, side), Image.Resampling.BILINEAR, (left, top, left + part, top + part))
    wood = hsv(uniform(15, 45), uniform(0.3, 0.8), uniform(0.3, 0.9))
    pale = hsv(45, random() / 5, uniform(0.75, 1))
    colour = choice([wood, pale, any_colour()])
    grain = noise(choice([3, 8, 60, 200]), choice([3, 60, 200]), (side, side))
    table = ImageOps.colorize(grain, shaded(colour, uniform(0.55, 1)), colour)
    for _knot in range(choice([0, 0, 6])):
        knot = ImageChops.subtract(noise(12, 12, (256, 256)), Image.radial_gradient("L"), 0.6)
        stamp(table, knot, shaded(colour, 0.2), uniform(0, side), uniform(0, side), uniform(15, 70), uniform(15, 70))
    if random() < 0.3:
        _add_pattern(table)
    return table


def _add_pattern(cloth: Image.Image) -> None:
    pen = ImageDraw.Draw(cloth)
    side = cloth.width
    step = randint(14, 80)
    thread = any_colour()
    width = randint(1, 18)
    pattern = choice(["stripes", "checks", "dots"])
    for along in range(0, side, step):
        if pattern == "dots":
            for across in range(0, side, step):
                pen.circle((along, across), width, thread)
        else:
            pen.line((along, 0, along, side), thread, width)
        if pattern == "checks":
            pen.line((0, along, side, along), thread, width)


def keyboard() -> Thing:
    key = choice([hsv(50, random() / 8, uniform(0.8, 1)), hsv(0, 0, uniform(0.05, 0.3))])
    picture = Image.new("RGB", (480, 240), shaded(key, uniform(0.2, 1.1)))
    font = any_font(bold=False)
    ink = hsv(0, 0, uniform(0, 0.4) if key[0] > 128 else 0.9)
    height = uniform(9, 18)
    x = choice([14, 24])
    y = choice([16, 24])
    gap = randint(1, 5)
    stagger = choice([0, 12, 20])
    radius = randint(2, 10)
    parts: list[tuple[float, float, float]] = []
    for row in range(5):
        letters = choice([string.digits, string.ascii_uppercase, string.ascii_uppercase])
        top = row * 48
        for left in range(row * stagger % 48, 440, 48):
            outline = (left + gap, top + gap, left + 48 - gap, top + 48 - gap)
            ImageDraw.Draw(picture).rounded_rectangle(outline, radius, key, shaded(key, 0.7))
            mask = lettering(font, choice(letters))
            stamp(picture, mask, ink, left + x, top + y, height * mask.width / mask.height, height)
            parts.append((left + 24, top + 24, 46))
    return picture, parts


def print_matter() -> Thing:
    """A scoresheet, a booklet or the lid of a box."""
    paper = choice([hsv(50, random() / 8, uniform(0.8, 1)), any_colour()])
    picture = Image.new("RGB", (randint(160, 400), randint(160, 400)), paper)
    font = any_font(bold=random() < 0.5)
    letters = choice([string.digits, string.ascii_letters])
    is_ruled = random() < 0.3
    airiness = random()
    parts = []
    y = 4.0
    while y < picture.height - 30:
        height = uniform(8, 38)
        ink = choice([INK, BALLPOINT, (200, 30, 30), any_colour()])
        x = uniform(5, 30)
        while x < picture.width - 30:
            mask = lettering(font, choice(letters))
            width = height * min(1.2, mask.width / mask.height)
            stamp(picture, mask, ink, x + width / 2, y + height / 2, width, height)
            parts.append((x + width / 2, y + height * 0.7, height * 2))
            x += width + choice([2, 2, height, height * 2 * airiness])
        y += height * (1.7 + airiness)
        if is_ruled:
            ImageDraw.Draw(picture).line((0, y - 4, picture.width, y - 4), shaded(paper, 0.6))
    return picture, parts


def page() -> Thing:
    """Running text, or a few scores on a blank sheet."""
    picture = Image.new("RGB", (400, 300), hsv(50, random() / 6, uniform(0.7, 1)))
    size = randint(16, 44)
    font = ImageFont.truetype(any_font(bold=random() < 0.3), size)
    ink = choice([INK, (60, 60, 60), BALLPOINT])
    has_scores = random() < 0.5
    leading = uniform(1.6, 2.6) if has_scores else uniform(1.1, 1.6)
    parts = []
    for y in range(size, 300, round(size * leading)):
        x = uniform(10, 40)
        while x < 380:
            if has_scores:
                word = str(randint(0, 15))
                space = uniform(0.5, 2)
            else:
                word = "".join(choices(string.ascii_lowercase + "aeos", k=randint(1, 7)))
                space = 0.4
            ImageDraw.Draw(picture).text((x, y), word, ink, font, "lm")
            parts.append((x + size / 3, y + size / 5, size * 1.5))
            x += font.getlength(word) + size * space
    return picture, parts


def small_thing() -> Thing:
    """A die, a domino or a lettered tile."""
    picture = Image.new("RGB", (50, choice([50, 50, 100])), hsv(45, random() / 4, uniform(0.8, 1)))
    if picture.height == 50 and random() < 0.4:
        stamp(picture, lettering(any_font(), choice("AEFHKMNRWXY")), INK, 25, 25, 24, 28)
    else:
        for _pip in range(randint(1, 7)):
            place = (choice([12, 25, 38]), choice(range(12, picture.height - 5, 13)))
            ImageDraw.Draw(picture).circle(place, 4.5, INK)
    return picture, [(25, picture.height / 2, 55)]


def stickers() -> Thing:
    """The side of a bottle, a laptop or a box, with stickers and badges on it."""
    picture = Image.new("RGB", (randint(90, 200), 360), choice([hsv(0, 0, uniform(0.03, 0.25)), any_colour()]))
    parts = []
    y = 45.0
    while y < picture.height - 30:
        size = uniform(35, 85)
        x = uniform(35, picture.width - 35)
        sticker = _sticker().resize((round(size * uniform(0.65, 1.1)), round(size * uniform(0.9, 1.3))))
        sticker = sticker.rotate(uniform(-50, 50), Image.Resampling.BILINEAR, expand=True)
        picture.paste(sticker, (round(x - sticker.width / 2), round(y - sticker.height / 2)), sticker)
        parts.append((x, y, size * uniform(0.75, 1)))
        y += size * uniform(0.9, 1.5)
    return picture, parts


def _sticker() -> Image.Image:
    """A drawing or a word on a round, pointed or cut-out shape. Only one that is far from a tile's colour is square."""
    fill = choice([any_colour(), any_colour(), hsv(45, random() / 5, uniform(0.8, 1))])
    rim = choice([fill, (240, 240, 235), any_colour()])
    sticker = Image.new("RGBA", (100, 100))
    pen = ImageDraw.Draw(sticker)
    shape = choice(["round", "pointed", "cut out", "square"])
    if shape == "square" and min(fill) < 90:
        pen.rounded_rectangle((2, 2, 97, 97), randint(2, 25), fill, rim, randint(2, 7))
    elif shape == "pointed":
        pen.regular_polygon((50, 50, 49), choice([3, 5, 6]), randint(0, 90), fill, rim, randint(2, 7))
    elif shape == "cut out":
        corners = []
        for angle in np.linspace(0, math.tau, randint(9, 18), endpoint=False):
            reach = uniform(32, 49)
            corners.append((50 + reach * math.cos(angle), 50 + reach * math.sin(angle)))
        pen.polygon(corners, fill, rim, randint(2, 7))
    else:
        pen.ellipse((2, 2, 97, 97), fill, rim, randint(2, 7))
    for _layer in range(randint(1, 3)):
        word = lettering(any_font(), choice(["Go", "NYC", "eco", "Surf", "i5"]))
        drawing = choice([drawn_joker(), lettering(SYMBOLS, choice(STICKER_SIGNS), randint(0, 2)), word])
        ink = choice([INK, (200, 30, 60), any_colour()])
        stamp(sticker, drawing, ink, uniform(42, 58), uniform(38, 62), uniform(35, 65), uniform(30, 65))
    return sticker


def scatter(picture: Image.Image) -> list[Pose]:
    """Lays one thing on the picture, and returns the poses at which it might pass for a tile."""
    thing, parts = choices([keyboard, print_matter, page, small_thing, stickers], [2, 1, 2, 1, 3])[0]()
    angle = choice([uniform(-0.2, 0.2), uniform(0, math.tau)])
    turned = thing.convert("RGBA").rotate(-math.degrees(angle), Image.Resampling.BILINEAR, expand=True)
    x = uniform(0, picture.width)
    y = uniform(0, picture.height)
    picture.paste(turned, (round(x - turned.width / 2), round(y - turned.height / 2)), turned)
    cos = math.cos(angle)
    sin = math.sin(angle)
    poses = []
    for left, top, size in parts:
        right = left - thing.width / 2
        down = top - thing.height / 2
        poses.append(pose_at(x + right * cos - down * sin, y + right * sin + down * cos, size, angle))
    return poses


def hand(size: Size) -> Image.Image:
    """The outline of a hand that reaches in from somewhere, as a mask."""
    mask = Image.new("L", size)
    pen = ImageDraw.Draw(mask)
    angle = uniform(0, math.tau)
    finger = randint(22, 36)
    x = size[0] * (0.5 - 0.55 * math.cos(angle))
    y = size[1] * (0.5 - 0.55 * math.sin(angle))
    pen.circle((x, y), finger * 2.4, 255)
    for spread in (-0.9, -0.35, -0.08, 0.2, 0.48):
        length = finger * uniform(4.5, 6.5)
        tip = (x + length * math.cos(angle + spread), y + length * math.sin(angle + spread))
        pen.line((x, y, *tip), 255, finger)
        pen.circle(tip, finger / 2, 255)
    return mask


def cover(picture: Image.Image, x: float, y: float, size: float) -> None:
    """Lays a fingertip, a pen or a crumb at that point, over part of a tile of that size."""
    colour = choice([_skin_colour(), any_colour()])
    width = size * uniform(0.15, 0.7)
    length = size * choice([0.1, 1, 2])
    angle = uniform(0, math.tau)
    pen = ImageDraw.Draw(picture)
    for shade, part in ((uniform(0.7, 1), 1), (1, 0.7)):
        end = (x + length * math.cos(angle), y + length * math.sin(angle))
        pen.line((x, y, *end), shaded(colour, shade), round(width * part))
        pen.circle((x, y), width * part / 2, shaded(colour, shade))


def dazzle(picture: Image.Image, x: float, y: float, size: float) -> None:
    """A lamp's reflection on one tile of that size, which may leave nothing of its numeral."""
    strength = uniform(1.3, 3)
    spot = Image.radial_gradient("L").point(lambda level: min(248, round(max(0, 180 - level) * strength)))
    stamp(picture, spot, hsv(40, random() / 6, 1), x, y, size * uniform(0.7, 1.5), size * uniform(0.7, 1.5))


def _skin_colour() -> Colour:
    return hsv(uniform(10, 28), uniform(0.25, 0.6), uniform(0.35, 0.95))


def skin(size: Size) -> Image.Image:
    colour = _skin_colour()
    return ImageOps.colorize(noise(20, 20, size), shaded(colour, 0.75), colour)


def unevenly_lit(picture: Image.Image) -> Image.Image:
    light = ImageOps.colorize(noise(3, 3, (64, 64)), hsv(uniform(0, 360), random() / 6, uniform(0.55, 1)), "white")
    for _shadow in range(choice([0, 0, 1, 1, 2])):
        shadow = Image.new("L", light.size)
        corners = [(uniform(-20, 84), uniform(-20, 84)) for _ in range(4)]
        ImageDraw.Draw(shadow).polygon(corners, randint(60, 170))
        light.paste((0, 0, randint(0, 40)), mask=shadow.filter(ImageFilter.GaussianBlur(uniform(0, 3))))
    return ImageChops.multiply(picture, light.resize(picture.size, Image.Resampling.BILINEAR))


def add_reflection(picture: Image.Image) -> None:
    """A lamp's reflection, which veils the table and the tiles alike."""
    strength = uniform(0.5, 1.1)
    veil = Image.radial_gradient("L").point(lambda level: round(max(0, 180 - level) * strength))
    x = uniform(0, picture.width)
    y = uniform(0, picture.height)
    stamp(picture, veil, hsv(40, random() / 5, 1), x, y, uniform(80, 320), uniform(80, 320))
