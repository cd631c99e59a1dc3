"""Pixels: a file as an upright picture, where a tile lies in it, and the straightened cutout of that tile.

A pose says where a tile lies. It is three vectors in pixels: the tile's centre, and from there to the middle of its
right edge and of its bottom edge. So a tile is a parallelogram, which is near enough even at a slant.
"""

import io
import math

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from companion.rules.language import _
from companion.rules.problems import Problem, Refused, TooLarge

Floats = NDArray[np.float32]
Pose = Floats
CENTRE, RIGHT, DOWN = range(3)
STRAIGHT = np.array([[0, 0], [1, 0], [0, 1]], np.float32)  # any pose, seen from itself
TILE_SHAPE = 1.4  # height to width

CUTOUT_WIDTH = 40
CUTOUT_HEIGHT = 48
CUTOUT_MARGIN = np.array([[1], [1.35], [1.2]], np.float32)  # a cutout shows a little of what lies around the tile

LONGEST_SIDE = 2000
# What fits in memory. A camera's JPEG shrinks as it is decoded, and the others are decoded whole.
MOST_MEGAPIXELS = {"JPEG": 65, "MPO": 65, "PNG": 20, "progressive": 20, "WEBP": 9}
# By EXIF orientation. Pillow's exif_transpose also rewrites all other tags, and fails on an odd one.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def upright_picture(data: bytes) -> Image.Image:
    """Decodes a file to an RGB picture of a size that is quick to read. Raises Refused if it cannot."""
    try:
        file = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP"))
        kind = "progressive" if file.info.get("progressive") else str(file.format)
        if file.width * file.height > MOST_MEGAPIXELS[kind] * 1_000_000:
            raise _too_large(kind)
        picture = _shrunk(file)
        orientation = picture.getexif().get(ExifTags.Base.Orientation)
    except Refused:
        raise
    except Image.DecompressionBombError:
        raise _too_large("JPEG") from None
    except (OSError, SyntaxError, ValueError):
        text = _("That file is not a picture, or it is damaged. Use a JPEG, PNG or WebP photo.")
        raise Refused(Problem("not-a-picture", text)) from None
    if orientation in TURNS:
        return picture.transpose(TURNS[orientation])
    return picture


def _shrunk(picture: Image.Image) -> Image.Image:
    """Shrinks by a whole factor, which is several times quicker than resizing."""
    factor = max(picture.size) / LONGEST_SIDE
    picture.draft("RGB", (int(picture.width / factor * 0.7) + 1, int(picture.height / factor * 0.7) + 1))
    if picture.mode == "I;16":  # converting would clip it to white
        picture = picture.point(lambda level: level / 257)
    if picture.mode not in ("RGB", "RGBA"):
        picture = picture.convert("RGB")
    whole_factor = max(1, round(max(picture.size) / LONGEST_SIDE))
    return picture.reduce(whole_factor).convert("RGB")


def _too_large(kind: str) -> TooLarge:
    text = _(
        "That photo is too large: the limit is {most} megapixels. Use a smaller photo.", most=MOST_MEGAPIXELS[kind]
    )
    return TooLarge(Problem("photo-too-large", text))


def pose_at(x: float, y: float, size: float, angle: float = 0) -> Pose:
    """The pose of a tile seen from straight above, turned clockwise by the angle."""
    right = size / math.sqrt(TILE_SHAPE) / 2
    down = right * TILE_SHAPE
    cos = math.cos(angle)
    sin = math.sin(angle)
    return np.array([[x, y], [right * cos, right * sin], [-down * sin, down * cos]], np.float32)


def size_of(pose: Pose) -> float:
    """The side of a square with the tile's area."""
    (right_x, right_y), (down_x, down_y) = pose[RIGHT:].tolist()
    return 2 * math.sqrt(abs(right_x * down_y - right_y * down_x))


def seen_from(pose: Pose, other: Pose) -> Pose:
    """The other pose, or a stack of them, measured in this one's half-widths and half-heights."""
    moved = other.copy()
    moved[..., CENTRE, :] -= pose[CENTRE]
    return (moved @ np.linalg.inv(pose[RIGHT:])).astype(np.float32)


def placed(pose: Pose, seen: Pose) -> Pose:
    """The reverse of `seen_from`."""
    other = seen @ pose[RIGHT:]
    other[CENTRE] += pose[CENTRE]
    return other


def distances_from(pose: Pose, others: Pose) -> Floats:
    """How far each of the others' centres is from this pose's. Below 1, it lies on this tile."""
    distances: Floats = np.abs(seen_from(pose, others)[:, CENTRE]).max(axis=1)
    return distances


class Cutter:
    """Cuts pieces out of a picture, each from the halving that is nearest in size, so that they come out smooth."""

    def __init__(self, picture: Image.Image) -> None:
        self.picture = picture
        self._halvings = [picture]

    def window(self, pose: Pose, width: int, height: int) -> Image.Image:
        """The parallelogram that the pose spans, as an upright picture."""
        shrinking = max(size_of(pose) / math.sqrt(width * height), 1)
        level = math.floor(math.log2(shrinking * 1.3))
        while len(self._halvings) <= level:
            self._halvings.append(self._halvings[-1].reduce(2))
        centre, right, down = pose / 2**level
        across = right * 2 / width
        along = down * 2 / height
        corner = centre - right - down
        terms = (across[0], along[0], corner[0], across[1], along[1], corner[1])
        source = self._halvings[level]
        return source.transform((width, height), Image.Transform.AFFINE, terms, Image.Resampling.BILINEAR)

    def cutout(self, pose: Pose) -> Floats:
        """The tile and its margin, as rows of RGB pixels from 0 to 255."""
        return np.array(self.window(pose * CUTOUT_MARGIN, CUTOUT_WIDTH, CUTOUT_HEIGHT), np.float32)


def face_colours(cutouts: Floats) -> Floats:
    """For each cutout, the colour of the tile's face: a shade that is lighter than most of its middle."""
    pixels = cutouts[:, 8:-8:2, 8:-8:2].reshape(len(cutouts), -1, 3)
    colours: Floats = np.sort(pixels, axis=1)[:, pixels.shape[1] * 4 // 5].clip(min=12)
    return colours


def whitened(cutouts: Floats) -> Floats:
    """Scales each cutout so that the tile's face is 1 in every channel, whatever the lamp or the shadow."""
    scaled: Floats = np.minimum(cutouts / face_colours(cutouts)[:, None, None], 1.5)
    return scaled
