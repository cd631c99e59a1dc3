"""Trains the photo reader's model: python -m tests.training FOLDER. See docs/photos.md."""

import random
from pathlib import Path

import click
import numpy as np
import torch
from PIL import Image

from companion.photo.cutouts import HEIGHT, WIDTH
from companion.photo.networks import OUTPUTS
from tests.training.labelled import labelled_scenes
from tests.training.lessons import WINDOW, Lessons
from tests.training.muon import Muon
from tests.training.networks import Finder, Reader

MODEL = Path(__file__).parents[2] / "companion" / "photo" / "model"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Pupil:
    def __init__(self, network, steps):
        self.network = network.to(memory_format=torch.channels_last)
        weights = list(network.parameters())
        hidden = [weight for weight in weights if weight.ndim > 1 and len(weight) > 8]
        others = [weight for weight in weights if weight.ndim == 1 or len(weight) <= 8]
        self.optimisers = [Muon(hidden, lr=0.005), torch.optim.AdamW(others, lr=0.003)]
        self.schedules = [
            torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / steps))
            for optimiser in self.optimisers
        ]

    def learn(self, batch):
        self.network.zero_grad()
        loss = self.network.loss(*batch)
        loss.backward()
        for stepper in self.optimisers + self.schedules:
            stepper.step()
        return loss.item()


def export(network, example, free_axes, path):
    axes = {"pictures": free_axes}
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["pictures"],
        output_names=OUTPUTS[path.stem],
        dynamic_axes=axes,
        dynamo=False,
    )
    network.train()


def shrunk(path):
    picture = Image.open(path)
    picture.thumbnail((1200, 1200))
    return picture.convert("RGB")


@click.command()
@click.argument("photos", type=FOLDER)
@click.option("--backdrops", type=FOLDER, help="JPEGs without tiles, on which drawn tiles are laid.")
@click.option("--steps", default=12_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--checkpoint", type=Path, help="Weights are saved here, and training goes on from them if they exist.")
@click.option("--out", type=FOLDER, default=MODEL, help="Where the model goes, if not into the package.")
def train(photos, backdrops, steps, seed, checkpoint, out):
    """Trains on PHOTOS, a folder with a labels.json, and on drawn scenes."""
    torch.set_num_threads(1)
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    pictures = [shrunk(path) for path in sorted(backdrops.rglob("*.jpg"))] if backdrops else []
    lessons = Lessons(list(labelled_scenes(photos)), pictures)
    finder, reader = Pupil(Finder(), steps), Pupil(Reader(), steps)
    both = torch.nn.ModuleList([finder.network, reader.network])
    if checkpoint and checkpoint.exists():
        both.load_state_dict(torch.load(checkpoint))

    losses = []
    for step in range(1, steps + 1):
        lessons.draw()
        losses.append((finder.learn(lessons.for_finder(14)), reader.learn(lessons.for_reader(96))))
        lessons.note(finder.network.false_finds)
        if step % 250 == 0 or step == steps:
            print("Step {}: finder {:.3f}, reader {:.3f}".format(step, *np.mean(losses[-250:], axis=0)), flush=True)
            export(finder.network, torch.zeros(1, 3, WINDOW, WINDOW), {2: "height", 3: "width"}, out / "finder.onnx")
            export(reader.network, torch.zeros(2, 3, HEIGHT, WIDTH), {0: "count"}, out / "reader.onnx")
            if checkpoint:
                torch.save(both.state_dict(), checkpoint)


if __name__ == "__main__":
    train()
