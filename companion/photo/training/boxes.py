"""Made-up boxes of tiles, each with its own numerals, inks, faces and jokers."""

import colorsys
import math
import subprocess
from functools import cache
from random import choice, choices, randint, random, uniform

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from companion.rules.tiles import Tile

Colour = tuple[int, ...]
Range = tuple[float, float]

WIDTH = 64
HEIGHT = 90
# The ranges of hue in degrees, saturation and value. Blue runs from teal to navy, and orange on to yellow.
# Red and orange overlap, so that the reader leaves an ink between them for the photo's other inks to settle.
INKS: dict[str, list[tuple[Range, Range, Range]]] = {
    "r": [((-16, 6), (0.65, 1), (0.55, 0.95)), ((-16, 11), (0.65, 1), (0.55, 0.95))],
    "o": [
        ((9, 22), (0.7, 1), (0.7, 1)),
        ((19, 36), (0.65, 1), (0.75, 1)),
        ((26, 42), (0.55, 1), (0.8, 1)),
        ((38, 54), (0.65, 1), (0.7, 0.98)),
    ],
    "b": [
        ((200, 228), (0.65, 1), (0.42, 0.9)),
        ((195, 218), (0.6, 1), (0.5, 0.9)),
        ((165, 200), (0.6, 1), (0.4, 0.85)),
    ],
    "k": [((0, 360), (0, 0.25), (0.02, 0.26))],
}
SYMBOLS = "Symbola_hint.ttf"
JOKER_SIGNS = "☺☻😀😁😃😄😉😊😎😏😜🌝🌞🎭🃏👑🤡👹👺🤠😈🐵🦁★☀"
ODD_FONTS = ("Vollkorn", "Symbol", "D05", "Beteckna", "Tamil", "Code", "Math")


@cache
def fonts(bold: bool) -> list[list[str]]:
    """The installed fonts' files, by family, so that a family with many weights counts once."""
    weights = "[100 215]" if bold else "[50 100]"
    families: dict[str, list[str]] = {}
    for kind in ("TrueType", "CFF"):
        query = f":charset=30-39 41-5a:slant=0:fontformat={kind}:weight={weights}"
        listed = subprocess.check_output(["fc-list", "-f", "%{family[0]}|%{file}\n", query], text=True)
        for line in sorted(listed.splitlines()):
            family, path = line.split("|")
            if not any(odd in family for odd in ODD_FONTS):
                families.setdefault(family, []).append(path)
    return list(families.values())


def any_font(bold: bool = True) -> str:
    return choice(choice(fonts(bold)))


@cache
def _loaded(font: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 64)


@cache
def lettering(font: str, text: str, stroke: int = 0, spacing: int = 0) -> Image.Image:
    """The text as a mask, cropped to its ink."""
    mask = Image.new("L", (90 * len(text) + 40, 130))
    left = 20
    for letter in text:
        ImageDraw.Draw(mask).text((left, 20), letter, 255, _loaded(font), stroke_width=stroke)
        ink = mask.getbbox()
        if ink:
            left = ink[2]
        left += spacing + stroke
    return mask.crop(mask.getbbox())


def hsv(hue: float, saturation: float, value: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))


def any_colour() -> Colour:
    return hsv(uniform(0, 360), random(), random())


def shaded(colour: Colour, factor: float) -> Colour:
    return tuple(min(255, round(part * factor)) for part in colour)


def stamp(
    picture: Image.Image, mask: Image.Image, colour: Colour, x: float, y: float, width: float, height: float
) -> None:
    """Prints the mask at that size, centred on x and y."""
    mask = mask.resize((max(1, round(width)), max(1, round(height))), Image.Resampling.BILINEAR)
    picture.paste(colour, (round(x - mask.width / 2), round(y - mask.height / 2)), mask)


def drawn_joker() -> Image.Image:
    """A mask: a sign from a font, or a face that may be a sun."""
    if random() < 0.35:
        return lettering(SYMBOLS, choice(JOKER_SIGNS), randint(0, 1))
    mask = Image.new("L", (100, 100))
    pen = ImageDraw.Draw(mask)
    line = randint(3, 7)
    rim = choice([2, 2, 14])
    if random() < 0.7:
        pen.ellipse((rim, rim, 99 - rim, 99 - rim), outline=255, width=line)
    rays = randint(8, 18) if rim > 2 else 0
    for ray in range(rays):
        cos = math.cos(ray * math.tau / rays)
        sin = math.sin(ray * math.tau / rays)
        pen.line((50 + 36 * cos, 50 + 36 * sin, 50 + 49 * cos, 50 + 49 * sin), 255, line)
    eye = uniform(4, 10)
    apart = uniform(14, 20)
    level = uniform(35, 43)
    for x in (50 - apart, 50 + apart):
        pen.ellipse((x - eye, level - 5, x + eye, level + 5), choice([0, 255]), 255, 3)
        pen.arc((x - 13, level - 16, x + 13, level + 6), 200, 340, 255, randint(0, 5))
    pen.arc((41, 44, 59, 62), 0, 180, 255, randint(0, 5))
    smile = uniform(16, 30)
    mouth = (50 - smile, 46, 50 + smile, uniform(72, 84))
    if random() < 0.67:
        pen.arc(mouth, 20, 160, 255, line)
    else:
        pen.chord(mouth, 20, 160, 255)
    if random() < 0.15:
        disc = Image.new("L", mask.size)
        ImageDraw.Draw(disc).ellipse((0, 0, 99, 99), 255)
        mask = ImageChops.subtract(disc, mask)
    return mask.crop(mask.getbbox())


class Box:
    """The looks that the tiles of one box share. Lengths are in pixels of a tile's face."""

    def __init__(self, real_jokers: list[Image.Image]) -> None:
        self.font = any_font()
        self.stroke = choices([0, 1, 2, 3], [5, 4, 2, 0.5])[0]
        self.spacing = choice([randint(-2, 3), randint(0, 10)])
        self.stretch = uniform(0.62, 1.2)
        self.inks = {}
        for colour, kinds in INKS.items():
            hues, saturations, values = choice(kinds)
            self.inks[colour] = hsv(uniform(*hues), uniform(*saturations), uniform(*values))
        self.face = hsv(uniform(30, 60), choice([0.06, 0.2, 0.35]) * random(), uniform(0.85, 1))
        self.has_large_numerals = random() < 0.45
        if self.has_large_numerals:
            self.height = HEIGHT * uniform(0.42, 0.64)
            self.level = HEIGHT * uniform(0.33, 0.53)
            self.widest = WIDTH * uniform(0.7, 0.97)
        else:
            self.height = HEIGHT * uniform(0.25, 0.42)
            self.level = HEIGHT * uniform(0.27, 0.42)
            self.widest = WIDTH * uniform(0.55, 0.86)
        self.level = max(self.level, self.height / 2 + 7)
        self.joker = choice(real_jokers) if real_jokers and random() < 0.3 else drawn_joker()
        self.sign = lettering(SYMBOLS, choice("♥●○★◆♦■▲♣♠◎")) if random() < 0.25 else None
        self.sign_size = uniform(7, 17)
        self.underline = choices(["", "line", "dot"], [8, 1.5, 0.7])[0]
        self.groove = choice([0, uniform(0.2, 0.7)])
        self.outline = Image.new("L", (WIDTH, HEIGHT))
        ImageDraw.Draw(self.outline).rounded_rectangle((0, 0, WIDTH - 1, HEIGHT - 1), randint(2, 9), 255)
        self.blank = self._blank()

    def _blank(self) -> Image.Image:
        """A face without its numeral: a bevel, and maybe a dish and the maker's name."""
        face = Image.new("RGB", (WIDTH, HEIGHT), shaded(self.face, choice([uniform(0.65, 1), uniform(0.9, 1)])))
        pen = ImageDraw.Draw(face)
        shine = (randint(0, 3), randint(0, 3), WIDTH - randint(1, 4), HEIGHT - randint(1, 4))
        pen.rounded_rectangle(shine, 5, shaded(self.face, uniform(0.85, 1.2)))
        bevel = randint(1, 5)
        pen.rounded_rectangle((bevel, bevel, WIDTH - bevel - 1, HEIGHT - bevel - 1), 4, self.face)
        if not self.has_large_numerals and random() < 0.65:
            radius = round(uniform(23, 28))
            slope = Image.linear_gradient("L").rotate(choice([0, 90, 180, 270])).resize((2 * radius, 2 * radius))
            dish = ImageOps.colorize(slope, shaded(self.face, uniform(0.78, 0.98)), shaded(self.face, 1.05))
            disc = Image.new("L", dish.size)
            ImageDraw.Draw(disc).ellipse((0, 0, *dish.size), 255)
            face.paste(dish, (WIDTH // 2 - radius, round(self.level) - radius), disc)
        if not self.sign and random() < 0.7:
            colour = shaded(self.face, uniform(0.7, 0.95) if random() < 0.85 else uniform(0.2, 0.6))
            level = uniform(max(70, self.level + self.height / 2 + 6), 82)
            stamp(face, lettering(any_font(), "Rummikub"), colour, WIDTH / 2, level, uniform(38, 52), uniform(6, 11))
        return face.filter(ImageFilter.GaussianBlur(0.7))

    def front(self, tile: Tile) -> Image.Image:
        face = self.blank.copy()
        x = WIDTH / 2 + uniform(-1.5, 1.5)
        y = self.level + uniform(-1, 1)
        if tile.is_joker:
            self._print_joker(face, x, y)
        else:
            self._print_number(face, tile, x, y)
        if random() < 0.12:
            sheen = ImageOps.invert(Image.radial_gradient("L")).point(lambda level: max(0, level - 130))
            stamp(face, sheen, (255, 255, 255), uniform(10, 54), uniform(10, 60), uniform(20, 90), uniform(20, 90))
        return face

    def _print_joker(self, face: Image.Image, x: float, y: float) -> None:
        width = uniform(38, 54)
        height = width * uniform(0.95, 1.3)
        stamp(face, self.joker, self.inks[choice("rrkkbo")], x, max(y, height / 2 + 5), width, height)
        if random() < 0.2:
            stamp(face, lettering(self.font, "JOKER"), self.inks[choice("rk")], x, 76, 44, 10)

    def _print_number(self, face: Image.Image, tile: Tile, x: float, y: float) -> None:
        ink = self.inks[str(tile.colour)]
        mask = lettering(self.font, str(tile.number), self.stroke, self.spacing)
        width = min(self.widest, self.height * mask.width / mask.height * self.stretch)
        if self.groove:
            stamp(face, mask, shaded(ink, 1 - self.groove), x - 1, y - 1, width, self.height)
        stamp(face, mask, ink, x, y, width, self.height)
        foot = y + self.height / 2
        if tile.number in (6, 9) and self.underline == "line":
            ImageDraw.Draw(face).line((x - width / 2, foot + 4, x + width / 2, foot + 4), ink, 3)
        if tile.number in (6, 9) and self.underline == "dot":
            ImageDraw.Draw(face).circle((x + width / 2 + 3, foot - 2), 2.5, ink)
        if self.sign:
            stamp(face, self.sign, ink, x, (foot + HEIGHT) / 2, self.sign_size, self.sign_size)

    def back(self) -> Image.Image:
        face = self.blank.copy()
        if random() < 0.5:
            word = lettering(any_font(), choice(["Rummikub", "Rummy", "RUNO"]))
            colour = choice([*self.inks.values(), shaded(self.face, 0.8)])
            if random() < 0.5:
                stamp(face, word.transpose(Image.Transpose.ROTATE_90), colour, 32, 45, uniform(10, 20), 68)
            else:
                stamp(face, word, colour, 32, 45, 50, 12)
        return face
