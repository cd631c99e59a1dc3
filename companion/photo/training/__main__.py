"""The command: python -m companion.photo.training FOLDER"""

import random
from pathlib import Path

import click
import numpy as np
import torch
from PIL import Image

from companion.photo.training.lessons import Lessons
from companion.photo.training.networks import Finder, Pupil, Reader
from companion.photo.training.scenes import labelled_scenes

MODEL = Path(__file__).parents[1] / "model"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
STEPS_BETWEEN_SAVES = 250


@click.command()
@click.argument("photos", type=FOLDER)
@click.option("--backdrops", type=FOLDER, help="JPEGs without tiles, on which drawn tiles are laid.")
@click.option("--start", type=FOLDER, help="A model to go on from. Without it, training starts afresh.")
@click.option("--out", type=FOLDER, default=MODEL, help="Where the model goes, if not into the package.")
@click.option("--steps", default=12_000, show_default=True)
@click.option("--rate", default=0.005, show_default=True, help="The highest learning rate.")
@click.option("--seed", default=1, show_default=True)
def train(
    photos: Path, backdrops: Path | None, start: Path | None, out: Path, steps: int, rate: float, seed: int
) -> None:
    """Trains on PHOTOS, a folder with a labels.json, and on drawn scenes."""
    torch.set_num_threads(1)
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    lessons = Lessons(labelled_scenes(photos), _pictures_in(backdrops) if backdrops else [])
    finder = Pupil(Finder(), steps, rate)
    reader = Pupil(Reader(), steps, rate)
    if start:
        finder.load(start)
        reader.load(start)

    losses = []
    for step in range(1, steps + 1):
        lessons.draw_scene()
        finder_loss = finder.learn(*lessons.for_finder(14))
        lessons.note_mistakes(finder.network.false_finds)
        reader_loss = reader.learn(*lessons.for_reader(96))
        losses.append((finder_loss, reader_loss))
        if step % STEPS_BETWEEN_SAVES == 0 or step == steps:
            finder_loss, reader_loss = np.mean(losses, axis=0)
            click.echo(f"Step {step}: finder {finder_loss:.3f}, reader {reader_loss:.3f}")
            losses.clear()
            finder.save(out)
            reader.save(out)


def _pictures_in(folder: Path) -> list[Image.Image]:
    pictures = []
    for path in sorted(folder.rglob("*.jpg")):
        picture = Image.open(path)
        picture.thumbnail((1200, 1200))
        pictures.append(picture.convert("RGB"))
    return pictures


if __name__ == "__main__":
    train()
