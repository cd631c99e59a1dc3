"""Plain drawn photos. They share neither code nor font with the scenes that the model learnt from."""

import io
import math

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from companion.rules.notation import parse_tiles

INKS = {"r": (200, 25, 35), "b": (20, 80, 180), "k": (25, 25, 25), "o": (240, 150, 30)}
WIDTH, HEIGHT = 56, 78


class Table:
    def __init__(self, size=(1200, 900), cloth=(120, 80, 50), inks=None, numerals=36, level=29):
        self.picture = Image.new("RGB", size, cloth)
        self.inks, self.font, self.level = INKS | (inks or {}), ImageFont.load_default(numerals), level
        self.centres = []

    def lay(self, tiles, x, y, degrees=0, gap=0.02, upside_down=()):
        """Lays a row, clockwise by the degrees, from the first tile's centre. Returns where a next tile would go."""
        for place, tile in enumerate(parse_tiles(tiles)):
            turn = degrees + (180 if place in upside_down else 0)
            face = self._face(tile).rotate(-turn, Image.Resampling.BICUBIC, expand=True)
            self.picture.paste(face, (round(x - face.width / 2), round(y - face.height / 2)), face)
            self.centres.append((x / self.picture.width, y / self.picture.height))
            x += WIDTH * (1 + gap) * math.cos(math.radians(degrees))
            y += WIDTH * (1 + gap) * math.sin(math.radians(degrees))
        return x, y

    def _face(self, tile):
        face = Image.new("RGBA", (WIDTH, HEIGHT))
        pen = ImageDraw.Draw(face)
        pen.rounded_rectangle((0, 0, WIDTH - 1, HEIGHT - 1), 5, (243, 236, 215), (190, 180, 160), 2)
        if tile.is_joker:
            pen.circle((28, 29), 20, None, INKS["r"], 3)
            pen.circle((21, 24), 3, INKS["r"])
            pen.circle((35, 24), 3, INKS["r"])
            pen.arc((17, 24, 39, 41), 20, 160, INKS["r"], 3)
        else:
            pen.text((28, self.level), str(tile.number), self.inks[tile.colour], self.font, "mm", stroke_width=1)
        return face

    def photo(self, kind="JPEG"):
        return saved(self.picture.filter(ImageFilter.BoxBlur(0.5)), kind)


def saved(picture, kind="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def table_of(sets, **looks):
    """Sets in two columns."""
    table = Table(**looks)
    for place, tiles in enumerate(sets.split(" / ")):
        table.lay(tiles, 80 + place % 2 * 580, 90 + place // 2 * 140)
    return table


def lid():
    """The lid of a box, with three tiles printed on it in a bluish white."""
    table = Table((300, 300), cloth=(20, 50, 150))
    table.lay("r7 b7 k7", 90, 170, degrees=-12, gap=0.1)
    ImageDraw.Draw(table.picture).text((150, 50), "Rummy", "gold", ImageFont.load_default(60), "mm")
    return ImageChops.multiply(table.picture, Image.new("RGB", (300, 300), (215, 232, 255)))


def bottle():
    """The side of a dark bottle, with two stickers that have faces."""
    picture = Image.new("RGB", (300, 300), (25, 25, 30))
    pen = ImageDraw.Draw(picture)
    for x, y, paper in ((90, 90, (240, 235, 225)), (200, 200, (130, 190, 200))):
        pen.ellipse((x - 32, y - 42, x + 32, y + 42), paper, "white", 3)
        pen.circle((x, y - 8), 22, None, INKS["r"], 3)
        pen.circle((x - 8, y - 14), 3, INKS["r"])
        pen.circle((x + 8, y - 14), 3, INKS["r"])
        pen.arc((x - 12, y - 14, x + 12, y + 5), 20, 160, INKS["r"], 3)
    return picture


FORTY_TILES = (
    "r1 r2 r3 r4 r5 / b6 b7 b8 b9 b10 / k11 k12 k13 / o7 o8 j o10 / r9 b9 k9 o9 / "
    "k1 k2 k3 k4 / r6 k6 o6 / o11 o12 o13 / b1 b2 b3 b4 b5 / r10 r11 r12 r13"
)
