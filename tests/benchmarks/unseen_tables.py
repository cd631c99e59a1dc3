"""Fills a folder with untidy tables, for photos.py: python -m tests.benchmarks.unseen_tables FOLDER SEED FONT...

They are for one measurement, after all tuning. Whoever has studied their errors needs another seed and other fonts.
"""

import json
import math
import sys
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from companion.rules import EDITIONS, Tile
from tests.benchmarks import positions
from tests.benchmarks.alterations import slanted, turned
from tests.photo.drawing import saved

SIZE = (1600, 900)
WIDTH, HEIGHT = 72, 100
ASIDE = 1330  # the middle of the strip that is left free for a lid or stickers
CLOTHS = [(150, 105, 60), (95, 55, 35), (45, 75, 110), (170, 160, 140), (225, 225, 220), (60, 100, 60), (30, 30, 30)]
LIDS = [(190, 25, 35), (25, 35, 110), (20, 110, 190), (15, 15, 20), (240, 200, 40)]
INKS = {
    "r": [(205, 30, 45), (175, 20, 55), (220, 45, 35)],
    "b": [(25, 95, 190), (10, 120, 130), (45, 140, 210)],
    "k": [(20, 20, 25), (45, 40, 40)],
    "o": [(245, 135, 40), (235, 170, 30), (225, 185, 25)],
}


class Scene:
    """Sets from one made-up box on a cloth, now and then partly on a mat."""

    def __init__(self, random, font):
        self.random = random
        self.inks = {colour: random.choice(inks) for colour, inks in INKS.items()}
        self.ivory = random.choice([(240, 232, 208), (238, 236, 230), (232, 218, 180)])
        self.level, size = random.choice([(33, 44), (40, 52), (46, 62)])
        widest = WIDTH * random.uniform(0.68, 0.86)
        self.font = ImageFont.truetype(font, min(size, widest * 100 / ImageFont.truetype(font, 100).getlength("10")))
        self.noise = np.random.default_rng(random.getrandbits(32))
        self.picture = self._cloth()
        self.labels = []
        self._lay_sets()

    def _cloth(self):
        cloth = Image.new("RGB", SIZE, self.random.choice(CLOTHS))
        if self.random.random() < 0.2:
            ImageDraw.Draw(cloth).rectangle((20, 20, 1150, 205), self.random.choice(CLOTHS))
        grain = Image.fromarray(self.noise.normal(1, 0.06, (300, self.random.choice([12, 400]))).astype(np.float32))
        return _picture(np.asarray(cloth) * np.asarray(grain.resize(SIZE))[..., None])

    def _lay_sets(self):
        sets, _rack = positions.dealt(self.random, EDITIONS["sabra-2019"], self.random.choice([12, 24, 36]), 0)
        x, y = 110, 130
        for number, tiles in enumerate(sets):
            if x + len(tiles) * WIDTH > 1100:
                x, y = self.random.uniform(80, 160), y + self.random.uniform(140, 165)
            slope = self.random.gauss(0, 0.025)
            for place, tile in enumerate(tiles):
                degrees = math.degrees(slope) + self.random.gauss(0, 1.2)
                middle = y + (place - len(tiles) / 2) * slope * WIDTH + self.random.gauss(0, 2)
                self._lay(tile, x, middle, degrees)
                corners = [(x + right * WIDTH / 2, middle + down * HEIGHT / 2) for right in (-1, 1) for down in (-1, 1)]
                self.labels.append({"tile": str(tile), "corners": corners, "set": number})
                x += WIDTH * (1.01 + abs(self.random.gauss(0, 0.04)))
            x += WIDTH * self.random.uniform(0.4, 1.5)

    def _lay(self, tile, x, y, degrees):
        face = self.face(tile, self.ivory).rotate(-degrees, Image.Resampling.BICUBIC, expand=True)
        left, top = round(x - face.width / 2), round(y - face.height / 2)
        self.picture.paste("black", (left + 2, top + 9), face.getchannel("A").point(lambda level: level // 3))
        self.picture.paste(tuple(part * 3 // 4 for part in self.ivory), (left, top + 5), face)
        self.picture.paste(face, (left, top), face)

    def face(self, tile, ground):
        face = Image.new("RGBA", (WIDTH, HEIGHT))
        pen = ImageDraw.Draw(face)
        shade = tuple(part * 7 // 8 for part in ground)
        pen.rounded_rectangle((0, 0, WIDTH - 1, HEIGHT - 1), 7, ground, shade, 2)
        if self.level < 36:
            pen.circle((WIDTH / 2, self.level), 30, None, shade)
        if tile.is_joker:
            _smile(pen, WIDTH / 2, self.level, self.inks[self.random.choice("rk")])
        else:
            pen.text((WIDTH / 2, self.level), str(tile.number), self.inks[tile.colour], self.font, "mm")
        return face

    def put_aside(self, thing, y):
        thing = thing.rotate(self.random.uniform(-20, 20), Image.Resampling.BICUBIC, expand=True)
        self.picture.paste(thing, (ASIDE + 40 - thing.width // 2, round(y - thing.height / 2)), thing)

    def warp(self, alter, degrees):
        self.picture, move = alter(degrees, self.picture)
        for label in self.labels:
            label["corners"] = [move(*corner) for corner in label["corners"]]

    def any_centre(self):
        return np.mean(self.random.choice(self.labels)["corners"], axis=0)

    def photo(self):
        y, x = np.indices((self.picture.height, self.picture.width)) / max(self.picture.size)
        light = 0.85 + 0.15 * np.sin(self.random.uniform(-5, 5) * x + self.random.uniform(-5, 5) * y + 1)
        lamp = self.random.choice([(1, 1, 1), (1, 0.9, 0.72), (0.9, 0.96, 1)])
        pixels = np.asarray(self.picture.filter(ImageFilter.GaussianBlur(self.random.uniform(0.5, 1.6))))
        return saved(_picture(pixels * light[..., None] * lamp + self.noise.normal(0, 3, pixels.shape)), quality=80)


def _picture(pixels):
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _smile(pen, x, y, ink):
    pen.circle((x, y), 24, None, ink, 3)
    pen.ellipse((x - 14, y - 10, x - 5, y - 4), ink)
    pen.ellipse((x + 5, y - 10, x + 14, y - 4), ink)
    pen.line((x, y - 4, x, y + 5), ink, 2)
    pen.chord((x - 13, y + 2, x + 13, y + 17), 10, 170, ink)


def plain(scene):
    scene.warp(slanted, scene.random.uniform(0, 20))


def slant(scene, low=30, high=46):
    scene.warp(turned, scene.random.choice([0, 0, 20, 90, 180]))
    scene.warp(slanted, scene.random.uniform(low, high))


def steep(scene):
    slant(scene, 50, 58)


def glare(scene):
    y, x = np.indices(SIZE[::-1])
    pixels = np.asarray(scene.picture, float)
    for _spot in range(3):
        across, down = scene.any_centre() + scene.noise.normal(0, 14, 2)
        spot = np.exp(-((x - across) ** 2 + (y - down) ** 2) / scene.random.uniform(18, 60) ** 2)[..., None]
        lamp = scene.random.choice([(1, 1, 1), (1, 0.85, 0.6)])
        pixels += (255 - pixels) * spot * scene.random.uniform(0.6, 0.95) * lamp
    scene.picture = _picture(pixels)
    plain(scene)


def lid(scene):
    """The printed tiles are 0.7 to 1.25 times the real size, and every other lid has them in the real tint."""
    random = scene.random
    cover = Image.new("RGBA", (360, 520), random.choice(LIDS))
    ImageDraw.Draw(cover).text((180, 70), "Rummikub", "white", scene.font, "mm")
    ground = random.choice([scene.ivory, (250, 250, 250)])
    zoom = random.uniform(0.7, 1.25)
    fan = random.choice([0, 12])
    first = random.randint(1, 10)
    colour = random.choice("rbko")
    for place in range(3):
        face = scene.face(Tile(colour, first + place), ground).resize((round(WIDTH * zoom), round(HEIGHT * zoom)))
        face = face.rotate(fan * (1 - place), Image.Resampling.BICUBIC, expand=True)
        cover.paste(face, (round(30 + place * WIDTH * zoom * 1.05), 240), face)
    scene.put_aside(cover, random.uniform(330, 570))
    plain(scene)


def stickers(scene):
    random = scene.random
    laptop = Image.new("RGBA", (320, 520), random.choice([(20, 20, 22), (150, 150, 155), (30, 90, 100)]))
    pen = ImageDraw.Draw(laptop)
    for x, y in ((90, 90), (220, 200), (100, 320), (220, 430)):
        paper = random.choice([(245, 245, 240), (250, 220, 70), (240, 170, 190)])
        reach = random.uniform(34, 55)
        pen.rounded_rectangle((x - reach, y - reach, x + reach, y + reach), reach * random.choice([0.3, 1]), paper)
        if random.random() < 0.6:
            _smile(pen, x, y, random.choice([(20, 20, 20), (200, 30, 40)]))
        else:
            pen.text((x, y), random.choice(["5", "66", "Hi", "10"]), "black", scene.font, "mm")
    scene.put_aside(laptop, random.uniform(330, 570))
    plain(scene)


def covered(scene):
    """A fingertip or a pencil lies on part of a tile."""
    x, y = scene.any_centre() + scene.noise.normal(0, 12, 2)
    colour, width = scene.random.choice([((205, 150, 120), 44), ((120, 80, 60), 44), ((230, 190, 40), 18)])
    pen = ImageDraw.Draw(scene.picture)
    pen.line((x, y, x + scene.random.uniform(-30, 30), y + 85), colour, width)
    pen.circle((x, y), width / 2, colour)
    plain(scene)


def main(folder, seed, fonts):
    random, labels = Random(seed), {}
    folder.mkdir()
    for font in fonts:
        for finish in (plain, slant, steep, glare, lid, stickers, covered):
            scene = Scene(random, font)
            finish(scene)
            name = f"{finish.__name__}-{Path(font).stem}.jpg"
            (folder / name).write_bytes(scene.photo())
            labels[name] = scene.labels
    (folder / "labels.json").write_text(json.dumps(labels))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
