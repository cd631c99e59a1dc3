"""What the reader marks as unsure, and when it asks for another photo."""

import numpy as np
import pytest
from PIL import Image

from companion.photo import read_photo
from companion.rules.notation import format_sets
from companion.rules.tiles import LARGE_BOX
from tests.benchmarks.alterations import scaled, slanted
from tests.photo.drawing import FORTY_TILES, HEIGHT, WIDTH, Table, bottle, lid, saved, table_of

SETS = "r1 r2 r3 r4 / k9 b9 o9 / k4 k5 k6 / b11 b12 b13"


def sure_tiles(photo, *box):
    return " ".join(str(seen.tile) for seen in read_photo(photo, *box).tiles if seen.sure)


def unsure_tiles(photo, *box):
    return " ".join(str(seen.tile) for seen in read_photo(photo, *box).tiles if not seen.sure)


def with_another_tile(width=1, height=1, tint=(1, 1, 1)):
    """The usual sets, and a blue 5 that is stretched or tinted."""
    alone = Table((WIDTH, HEIGHT))
    alone.lay("b5", WIDTH / 2, HEIGHT / 2)
    tile = Image.fromarray((np.asarray(alone.picture) * tint).astype(np.uint8))
    table = table_of(SETS)
    table.picture.paste(tile.resize((round(WIDTH * width), round(HEIGHT * height))), (400, 500))
    return table.photo()


def test_a_tile_like_the_others_is_sure():
    assert sure_tiles(with_another_tile()).endswith("b13 b5")


@pytest.mark.parametrize(
    "looks",
    [
        {"width": 1.6, "height": 1.6},
        {"width": 0.7, "height": 0.7},
        {"width": 0.8, "height": 1.3},
        {"tint": (0.85, 0.92, 1)},
    ],
)
def test_a_tile_of_another_size_shape_or_face_is_unsure(looks):
    assert unsure_tiles(with_another_tile(**looks)) == "b5"


@pytest.mark.parametrize("thing", [bottle, lid])
def test_stickers_and_tiles_printed_on_a_lid_are_never_sure(thing):
    table = table_of(SETS)
    table.picture.paste(thing(), (400, 500))
    assert sure_tiles(table.photo()) == SETS.replace("/ ", "")


@pytest.mark.parametrize("lamp", [(150, 150, 150), (210, 140, 70)])
def test_glare_on_a_numeral_makes_it_unsure(lamp):
    y, x = np.indices((900, 1200))
    on_the_black_9 = np.exp(-((x - 660) ** 2 + (y - 80) ** 2) / 600)[..., None]
    pixels = np.asarray(table_of(SETS).picture) * 0.8 + on_the_black_9 * lamp
    photo = saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))
    assert sure_tiles(photo) == "r1 r2 r3 r4 b9 o9 k4 k5 k6 b11 b12 b13"


def test_more_copies_than_the_box_holds_are_unsure_and_stay_as_they_are():
    sets = "r1 r2 j / r2 b2 j / r2 r3 j"
    photo = table_of(sets).photo()
    assert format_sets(read_photo(photo).sets) == sets
    assert sure_tiles(photo) == "r1 b2 r3"
    assert unsure_tiles(photo, LARGE_BOX) == ""


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_good_photo_needs_no_advice_and_no_marks(degrees):
    picture, _move = slanted(degrees, table_of(FORTY_TILES).picture)
    reading = read_photo(saved(picture))
    assert reading.advice is None
    assert all(seen.sure for seen in reading.tiles)


def test_from_a_low_camera_it_says_to_go_above():
    picture, _move = slanted(58, table_of(FORTY_TILES).picture)
    assert "from straight above" in str(read_photo(saved(picture)).advice)


def test_for_small_tiles_it_says_to_go_closer():
    few_pixels, _move = scaled(350, table_of(SETS).picture)
    far_off = table_of(SETS, size=(4400, 3300)).picture
    for picture in (few_pixels, far_off):
        assert "from closer up" in str(read_photo(saved(picture)).advice)
