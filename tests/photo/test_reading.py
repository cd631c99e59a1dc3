import io
import math
import pickle
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from companion.photo import is_installed, read_photo
from companion.photo.picture import upright_picture
from companion.rules.notation import format_sets
from companion.rules.problems import Refused, TooLarge
from tests.benchmarks.alterations import slanted
from tests.photo.drawing import FORTY_TILES, HEIGHT, WIDTH, Table, saved, table_of


def sets_in(photo):
    return format_sets(read_photo(photo).sets)


def refusal_of(photo, kind=Refused):
    with pytest.raises(kind) as refused:
        read_photo(photo)
    (problem,) = pickle.loads(pickle.dumps(refused.value)).problems
    return problem


def test_a_whole_table_is_read_with_the_place_of_every_tile():
    table = table_of(FORTY_TILES)
    reading = pickle.loads(pickle.dumps(read_photo(table.photo())))
    assert format_sets(reading.sets) == FORTY_TILES
    for seen, centre in zip(reading.tiles, table.centres, strict=True):
        assert (seen.x, seen.y) == pytest.approx(centre, abs=0.008)
        assert seen.size == pytest.approx(math.sqrt(WIDTH * HEIGHT) / 1200, rel=0.15)
        assert seen.sure


@pytest.mark.parametrize("degrees", [40, 90, 180, 235])
def test_a_row_reads_the_same_from_every_seat(degrees):
    table = Table((800, 800))
    table.lay("b5 b6 j b8 b9 b10", 400, 400, degrees)
    assert sets_in(table.photo()) == "b5 b6 j b8 b9 b10"


@pytest.mark.parametrize("degrees", [40, 55])
def test_at_a_slant_two_digits_that_fill_a_tile_stay_one_number(degrees):
    sets = "r10 r11 r12 r13 / b12 k12 o12 / k11 b11 o11 / b13 k13 o13"
    picture, _move = slanted(degrees, table_of(sets, numerals=48, level=37).picture)
    assert sets_in(saved(picture)) == sets


def test_illegal_sets_are_read_as_they_lie():
    illegal = "r4 r5 r9 / k7 k8 k6 / r1 o2 r3 / r7 r7 b7 / b3 b1 b2 / k12 k13"
    assert sets_in(table_of(illegal).photo()) == illegal


def test_a_9_turned_round_does_not_pass_for_a_6():
    table = Table()
    table.lay("r4 r5 r9 r7", 300, 300, upside_down=[2])
    assert sets_in(table.photo()) == "r4 r5 r9 r7"


@pytest.mark.parametrize("degrees", [0, 180])
def test_the_row_tells_6_from_9_when_numerals_fill_the_tile(degrees):
    table = Table(numerals=58, level=HEIGHT / 2)
    table.lay("k3 k9 k4 k6 k7", 600, 400, degrees)
    assert sets_in(table.photo()) == "k3 k9 k4 k6 k7"


@pytest.mark.parametrize("inks", [{"b": (0, 140, 140), "o": (230, 190, 20)}, {"r": (170, 10, 45), "o": (225, 85, 25)}])
def test_other_inks(inks):
    sets = "r3 b3 k3 o3 / o10 o11 o12 / r5 r6 r7"
    assert sets_in(table_of(sets, inks=inks, cloth=(30, 90, 50)).photo()) == sets


def test_sets_that_nearly_touch_stay_apart():
    table = Table()
    x, y = table.lay("r1 r2 r3", 200, 300)
    table.lay("k7 b7 o7", x + WIDTH * 0.25, y)
    table.lay("b10 b11 b12 b13", 200, 300 + HEIGHT + 2)
    assert sets_in(table.photo()) == "r1 r2 r3 / k7 b7 o7 / b10 b11 b12 b13"


def test_tiles_that_touch_are_not_parted_to_make_them_legal():
    assert sets_in(table_of("r1 r2 r3 r5 r6 r7").photo()) == "r1 r2 r3 r5 r6 r7"


def test_a_wrong_tile_stays_on_the_row_that_it_was_pushed_up_to():
    table = Table()
    x, y = table.lay("r4 r5 r6", 200, 300)
    table.lay("r8", x + WIDTH * 0.2, y)
    assert sets_in(table.photo()) == "r4 r5 r6 r8"


def test_a_tile_cut_by_the_edge_is_unsure():
    table = Table((600, 400))
    table.lay("b10 b11 b12", 470, 200)
    assert [seen.sure for seen in read_photo(table.photo()).tiles] == [True, True, False]


def test_a_loosely_laid_set_stays_whole():
    table = Table()
    table.lay("k3 k4 k5 k6", 200, 300, gap=0.4)
    assert sets_in(table.photo()) == "k3 k4 k5 k6"


@pytest.mark.parametrize("zoom", [0.4, 6])
def test_far_and_near(zoom):
    table = Table((200, 150))
    table.lay("o11 o12 o13", 43, 75)
    picture = Image.new("RGB", (1200, 900), (120, 80, 50))
    picture.paste(table.picture.resize((round(200 * zoom), round(150 * zoom))))
    assert sets_in(saved(picture)) == "o11 o12 o13"


def test_a_photo_straight_from_a_camera_is_turned_upright():
    table = table_of("r1 r2 r3 / k9 b9 o9")
    exif = Image.Exif()
    exif[0x0112] = 6
    reading = read_photo(saved(table.picture.resize((4000, 3000)).transpose(Image.Transpose.ROTATE_90), exif=exif))
    assert format_sets(reading.sets) == "r1 r2 r3 / k9 b9 o9"
    assert (reading.tiles[0].x, reading.tiles[0].y) == pytest.approx(table.centres[0], abs=0.008)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_every_orientation_is_applied_even_beside_a_tag_of_the_wrong_type(kind):
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.update({0x010F: "Maker", 0x0112: orientation})
        picture = Image.radial_gradient("L").crop((0, 0, 30, 20)).convert("RGB")
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(saved(picture, kind, exif=exif))))
        text_as_resolution = exif.tobytes().replace(b"\x01\x0f", b"\x01\x1a")
        assert upright_picture(saved(picture, kind, exif=text_as_resolution)).tobytes() == upright.tobytes()


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("PNG", "P"), ("WEBP", "RGB"), ("JPEG", "CMYK")])
def test_kinds_of_file(kind, mode):
    picture = table_of("r1 b1 k1", size=(400, 300)).picture
    assert sets_in(saved(picture.convert(mode, palette=Image.Palette.ADAPTIVE), kind)) == "r1 b1 k1"


def test_a_16_bit_greyscale_png_reads_as_an_8_bit_one_does():
    grey = table_of("k1 k2 k3", size=(400, 300)).picture.convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert sets_in(saved(deep, "PNG")) == sets_in(saved(grey, "PNG")) == "k1 k2 k3"


@pytest.mark.parametrize("cloth", [(120, 80, 50), (30, 90, 50), (215, 210, 200)])
def test_the_pool_lies_face_down_and_is_not_read(cloth):
    table = table_of("r1 r2 r3", cloth=cloth)
    pool = Table(cloth=cloth, inks={"k": (243, 236, 215)})  # numerals in the colour of the face
    for place in range(20):
        pool.lay("k1", 80 + place % 5 * 95, 80 + place // 5 * 95, place * 47)
    table.picture.paste(pool.picture, (300, 300))
    assert sets_in(table.photo()) == "r1 r2 r3"


def test_a_page_of_numbers_holds_no_tiles():
    page = Image.new("RGB", (900, 700), "white")
    ImageDraw.Draw(page).text((60, 60), "Ana  12  7  3\nBen  9  11  5\nCy  4  13  8", "black", font_size=44, spacing=40)
    assert refusal_of(saved(page)).code == "no-tiles"


@pytest.mark.parametrize("size", [(1, 1), (5000, 2), (640, 480)])
def test_an_empty_picture_holds_no_tiles(size):
    assert refusal_of(saved(Image.new("RGB", size, "tan"))).code == "no-tiles"


def test_what_is_not_a_picture_is_refused():
    table = table_of("r1 r2 r3")
    for data in (b"", b"r1 r2 r3", table.photo()[:3000], table.photo("PNG")[:3000], table.photo("BMP")):
        assert refusal_of(data).code == "not-a-picture"


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [5100, 10_000, 14_000])
def test_too_many_pixels_are_refused_before_they_are_decoded(side):
    start_only = saved(Image.new("1", (side, side)), "PNG", compress_level=1)[:200]
    problem = refusal_of(start_only, TooLarge)
    assert problem.code == "photo-too-large"
    assert "megapixels" in problem.message


def test_the_libraries_load_only_with_a_photo():
    assert is_installed()
    script = "import sys, companion.photo as photo; photo.is_installed(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "companion.photo" in loaded
    assert not {"numpy", "PIL", "cv2"} & set(loaded)


def test_the_model_is_small():
    assert 0 < sum(len(file.read_bytes()) for file in (files("companion.photo") / "model").iterdir()) <= 3_000_000
