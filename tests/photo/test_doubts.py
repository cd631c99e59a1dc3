"""What the reader marks as unsure, and when it asks for another photo."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from companion.photo import read_photo
from companion.photo.networks import read_places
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


@pytest.mark.parametrize("cardboard", [(180, 25, 35), (20, 25, 60), (170, 170, 170)])
def test_printed_tiles_that_look_just_like_the_real_ones_are_unsure(cardboard):
    cover = Table((340, 260), cloth=cardboard)
    cover.lay("o5 o6 o7", 110, 130)
    table = table_of(SETS)
    table.picture.paste(cover.picture, (400, 500))
    assert unsure_tiles(table.photo()) == "o5 o6 o7"


def test_a_lid_is_unsure_with_no_real_tile_to_compare_it_to():
    table = Table()
    table.picture.paste(lid(), (400, 300))
    assert unsure_tiles(table.photo()) == "r7 b7 k7"


def test_tiles_left_in_a_box_of_the_tables_colour_are_unsure():
    table = table_of(SETS)
    ImageDraw.Draw(table.picture).rectangle((300, 480, 800, 800), outline=(30, 25, 60), width=25)
    table.lay("o2", 450, 620, 30)
    table.lay("k13", 650, 660, -50)
    assert unsure_tiles(table.photo()) == "o2 k13"


@pytest.mark.parametrize(("plastic", "tiles"), [((20, 20, 24), "r3 k8"), ((20, 50, 160), "r3 k8 b1 b2 o11 o12")])
def test_tiles_on_a_rack_are_sure(plastic, tiles):
    table = Table()
    ImageDraw.Draw(table.picture).rectangle((200, 330, 1000, 570), plastic)
    table.lay(tiles, 350, 450)
    assert sure_tiles(table.photo()) == tiles


@pytest.mark.parametrize("width", [4, 12, 25])
def test_a_cloth_with_narrow_stripes_is_one_table(width):
    table = Table()
    for x in range(0, 1200, 2 * width):
        ImageDraw.Draw(table.picture).rectangle((x, 0, x + width, 900), (40, 130, 60))
    table.lay("r1 r2 r3 r4 r5 r6", 200, 200)
    table.lay("k9 b9 o9", 800, 600)
    assert sure_tiles(table.photo()) == "r1 r2 r3 r4 r5 r6 k9 b9 o9"


@pytest.mark.parametrize("lamp", [(150, 150, 150), (210, 140, 70)])
def test_glare_on_a_numeral_makes_it_unsure(lamp):
    y, x = np.indices((900, 1200))
    on_the_black_9 = np.exp(-((x - 660) ** 2 + (y - 80) ** 2) / 600)[..., None]
    pixels = np.asarray(table_of(SETS).picture) * 0.8 + on_the_black_9 * lamp
    photo = saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))
    assert sure_tiles(photo) == "r1 r2 r3 r4 b9 o9 k4 k5 k6 b11 b12 b13"


@pytest.mark.parametrize("place", [0, 2, 3])
@pytest.mark.parametrize("cover", [(200, 150, 125), (255, 252, 245)], ids=["fingertip", "reflection"])
def test_a_tile_whose_numeral_is_hidden_is_unsure_and_not_left_out(cover, place):
    table = table_of(SETS)
    x, y = np.multiply(table.centres[place], table.picture.size).tolist()
    mask = Image.new("L", table.picture.size)
    ImageDraw.Draw(mask).circle((x, y - 10), 21, 255)
    table.picture.paste(cover, mask=mask.filter(ImageFilter.GaussianBlur(3)))
    first_set = read_photo(table.photo()).rows[0]
    assert [seen.sure for seen in first_set] == [at != place for at in range(4)]


@pytest.mark.parametrize(("left", "spread"), [(71, 40), (74, 25), (74, 40)])
def test_a_glint_does_not_make_an_8_a_sure_3(left, spread):
    y, x = np.indices((240, 320))
    glint = np.exp(-((x - left) ** 2 + (y - 80) ** 2 / 2) / spread)[..., None]
    pixels = np.asarray(table_of("r8 b8 k8", size=(320, 240)).picture) * 0.9 + glint * (300, 255, 195)
    photo = saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))
    assert sure_tiles(photo) in ("r8 b8 k8", "b8 k8")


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


def test_a_photo_that_should_be_taken_again_needs_more_for_a_tile_to_be_sure(monkeypatch):
    def fairly_clear(*arguments):
        return [replace(face, presence=0.94) for face in read_places(*arguments)]

    monkeypatch.setattr("companion.photo.reader.read_places", fairly_clear)
    from_above = table_of(SETS).picture
    from_low_down, _move = slanted(58, from_above)
    assert unsure_tiles(saved(from_above)) == ""
    assert sure_tiles(saved(from_low_down)) == ""


def test_for_small_tiles_it_says_to_go_closer():
    few_pixels, _move = scaled(350, table_of(SETS).picture)
    far_off = table_of(SETS, size=(4400, 3300)).picture
    for picture in (few_pixels, far_off):
        assert "from closer up" in str(read_photo(saved(picture)).advice)
