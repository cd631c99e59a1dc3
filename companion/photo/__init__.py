"""Reads the tiles in a photo. Importing this is cheap: the libraries and the model load with the first photo."""

from dataclasses import dataclass
from importlib.util import find_spec

from companion.rules.language import Text
from companion.rules.tiles import SMALL_BOX, Box, Tile, Tiles


@dataclass(frozen=True)
class SeenTile:
    """A tile, and where it lies in the upright picture."""

    tile: Tile
    x: float  # of its centre, as a fraction of the picture's width
    y: float  # as a fraction of the height
    size: float  # the side of a square with the tile's area, as a fraction of the width
    sure: bool


@dataclass(frozen=True)
class Reading:
    """Rows of tiles from the top of the picture down, each in the order that its owner reads it."""

    rows: tuple[tuple[SeenTile, ...], ...]
    advice: Text | None = None  # how to take the photo again, if its tiles are too small or too slanted to trust

    @property
    def sets(self) -> tuple[Tiles, ...]:
        """The sets as they lie, legal or not. A loose tile is a set of one."""
        return tuple(tuple(seen.tile for seen in row) for row in self.rows)

    @property
    def tiles(self) -> tuple[SeenTile, ...]:
        """Every tile, in the order of `sets`."""
        return tuple(seen for row in self.rows for seen in row)


def is_installed() -> bool:
    """Whether the extra `photo` is there."""
    return all(find_spec(library) for library in ("cv2", "numpy", "PIL"))


def loading_error() -> str:
    """Loads the libraries and the model, and returns what went wrong, or "". Call it in a worker process."""
    try:
        from companion.photo.networks import try_out

        try_out()
    except Exception as error:  # a broken library may raise anything
        return f"{type(error).__name__}: {error}".strip()
    return ""


def read_photo(data: bytes, box: Box = SMALL_BOX) -> Reading:
    """Reads a JPEG, PNG or WebP. It keeps a core busy, so call it in a worker process.

    Where it sees more copies of a tile than `box` holds, none of them is sure.
    Raises Refused: `not-a-picture`, `no-tiles` or, as TooLarge, `photo-too-large`.
    """
    from companion.photo.reader import read

    return read(data, box)
