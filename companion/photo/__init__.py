"""Reads the tiles in a photo. Importing this is cheap: the libraries and the model load with the first photo."""

from importlib.util import find_spec

from companion.photo.reading import Reading, SeenTile

__all__ = ["Reading", "SeenTile", "is_installed", "loading_error", "read_photo"]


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


def read_photo(data: bytes) -> Reading:
    """Reads a JPEG, PNG or WebP. It keeps a core busy, so call it in a worker process.

    Raises Refused: `not-a-picture`, `no-tiles` or, as TooLarge, `photo-too-large`.
    """
    from companion.photo.reader import read

    return read(data)
