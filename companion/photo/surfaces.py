"""Which tiles lie away from the game: printed on a lid, stuck on a bottle, or left in the box.

Such a tile may look just like the others. What gives it away is the rim of the thing that it lies on.
"""

import cv2
import numpy as np
from PIL import Image

from companion.photo.picture import CENTRE, Pose, size_of

TILE_PIXELS = 10  # so few that grain and thin stripes blur away
RIM = 0.2  # the least step in a colour's logarithm
VIVID = 100  # the least difference between a colour's channels
MOST_ON_A_LID = 5


def lie_aside(picture: Image.Image, poses: list[Pose]) -> list[bool]:
    """Which tiles lie on a small surface, and are no more than those on the table, or are a few on a vivid colour."""
    sizes = [size_of(pose) for pose in poses]
    shrinking = max(1, round(np.median(sizes) / TILE_PIXELS))
    pixels = cv2.medianBlur(np.asarray(picture.reduce(shrinking)), 5)
    steps = cv2.morphologyEx(np.log(pixels + np.float32(30)), cv2.MORPH_GRADIENT, np.ones((5, 5)))
    smooth = cv2.inRange(steps, (0, 0, 0), (RIM, RIM, RIM))
    centres = np.array(poses)[:, CENTRE].clip(0, np.subtract(picture.size, 1)).astype(int) // shrinking
    for centre, size in zip(centres.tolist(), sizes, strict=True):
        cv2.circle(smooth, centre, round(size / shrinking), 255, cv2.FILLED)  # a tile's own outline is no rim
    _count, surfaces = cv2.connectedComponents(smooth, connectivity=4)

    under = [surfaces[y, x] for x, y in centres]
    small = {surface for surface in set(under) if np.mean(surfaces == surface) < 0.25}
    on_the_table = sum(surface not in small for surface in under)
    aside = set()
    for surface in small:
        is_vivid = np.ptp(np.median(pixels[surfaces == surface], axis=0)) > VIVID
        tiles = under.count(surface)
        if tiles <= on_the_table or (is_vivid and tiles <= MOST_ON_A_LID):
            aside.add(surface)
    return [surface in aside for surface in under]
