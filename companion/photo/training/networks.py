"""The two networks in PyTorch, what each is marked on, and how they learn."""

from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from companion.photo.networks import FACES, NO_TILE, OUTPUTS, SIDEWAYS
from companion.photo.picture import CUTOUT_HEIGHT, CUTOUT_WIDTH, STRAIGHT, Floats


def layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """For each 4 px cell: the log odds of a tile's centre, its log size, its axis and the offset to the centre."""

    name = "finder"
    example_shape = (1, 3, 112, 112)
    free_axes = ((2, "height"), (3, "width"))

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 4, 2), layer(16, 24, 4, 2))
        self.middle = nn.Sequential(layer(24, 48, 3, 2), layer(48, 48))
        self.wide = nn.Sequential(layer(48, 64, 3, 2), layer(64, 64), layer(64, 48, 1), nn.Upsample(scale_factor=2))
        self.head = nn.Sequential(layer(48, 48), layer(48, 48), nn.Conv2d(48, 24, 1), nn.PixelShuffle(2))
        nn.init.constant_(self.head[2].bias[:4], -3)
        self.false_finds: Floats = np.zeros(0, np.float32)  # the last batch's cells, with the true tiles struck out

    def forward(self, pictures: Tensor) -> Tensor:
        middle = self.middle(self.fine(pictures - 0.5))
        return self.head(middle + self.wide(middle))

    def loss(self, pictures: Tensor, targets: Tensor) -> Tensor:
        cells = self(pictures)
        nearness = targets[:, 0]
        weight = targets[:, 1]
        self.false_finds = cells.detach().numpy().copy()
        self.false_finds[:, 0][nearness.numpy() > 0] = -9
        miss = (cells[:, 0].sigmoid() - nearness) ** 2
        centre_errors = functional.binary_cross_entropy_with_logits(cells[:, 0], nearness, reduction="none") * miss
        importance = torch.tensor([2, 0.7, 0.7, 0.3, 0.3])[:, None, None]
        pose_errors = ((cells[:, 1:] - targets[:, 2:]).abs() * importance).sum(dim=1)
        return (centre_errors.sum() + (pose_errors * weight).sum()) / weight.sum().clamp(min=1)


class Reader(nn.Module):
    """For a cutout: 14 faces each way up, "sideways" and "no tile"; 4 colours; and the tile's exact pose."""

    name = "reader"
    example_shape = (2, 3, CUTOUT_HEIGHT, CUTOUT_WIDTH)
    free_axes = ((0, "count"),)

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            layer(3, 24, 4, 2),
            layer(24, 24),
            layer(24, 48, 3, 2),
            layer(48, 48),
            layer(48, 96, 3, 2),
            layer(96, 96),
            layer(96, 48, 1),
            nn.Flatten(),
            nn.Linear(48 * 30, 192),
            nn.BatchNorm1d(192),
            nn.ReLU(),
        )
        self.faces = nn.Linear(192, NO_TILE + 1)
        self.colours = nn.Linear(192, 4)
        self.pose = nn.Linear(192, 6)

    def forward(self, cutouts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.features(cutouts - 0.8)
        pose = self.pose(features).reshape(-1, 3, 2) * 0.25 + torch.from_numpy(STRAIGHT)
        return self.faces(features), self.colours(features), pose

    def loss(self, cutouts: Tensor, numbers: Tensor, colours: Tensor, poses: Tensor, trust: Tensor) -> Tensor:
        read_faces, read_colours, read_poses = self(cutouts)
        # A pose's quarter turns are all one outline. The nearest is marked, and decides which way up the face is.
        centre, right, down = poses.unbind(dim=1)
        turns = [(right, down), (-right, -down), (down, -right), (-down, right)]
        errors = torch.stack([read_poses - torch.stack([centre, *turn], dim=1) for turn in turns])
        pose_errors, turn = errors.abs().sum(dim=(2, 3)).min(dim=0)
        faces = torch.where(turn < 2, numbers + FACES * turn, SIDEWAYS)
        faces = torch.where(numbers == NO_TILE, NO_TILE, faces)
        return (
            functional.cross_entropy(read_faces, faces, label_smoothing=0.01)
            + functional.cross_entropy(read_colours, colours, label_smoothing=0.01)
            + 2.5 * (pose_errors * trust).mean()
        )


class Pupil:
    """A network with its optimisers. The learning rate rises for 100 steps, and falls to nothing at the last."""

    def __init__(self, network: nn.Module, steps: int, rate: float) -> None:
        self.network = network.to(memory_format=torch.channels_last)
        hidden = [weight for weight in network.parameters() if weight.ndim > 1 and len(weight) > 8]
        others = [weight for weight in network.parameters() if weight.ndim == 1 or len(weight) <= 8]
        self.optimisers = [Muon(hidden, rate), torch.optim.AdamW(others, lr=rate * 0.6)]
        self.schedules = [
            torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / steps))
            for optimiser in self.optimisers
        ]

    def learn(self, pictures: Floats, *answers: NDArray[np.generic]) -> float:
        """Takes one step on a batch, and returns its loss."""
        self.network.zero_grad()
        channels_first = torch.from_numpy(pictures).permute(0, 3, 1, 2)
        loss = self.network.loss(channels_first, *map(torch.from_numpy, answers))
        loss.backward()
        for stepper in self.optimisers + self.schedules:
            stepper.step()
        return float(loss.item())

    def load(self, folder: Path) -> None:
        """Takes the weights from a model that `save` wrote."""
        weights = self.network.state_dict()
        for stored in onnx.load(folder / f"{self.network.name}.onnx").graph.initializer:
            weights[stored.name].copy_(torch.tensor(onnx.numpy_helper.to_array(stored)))

    def save(self, folder: Path) -> None:
        torch.onnx.export(
            self.network.eval(),
            (torch.zeros(self.network.example_shape),),
            folder / f"{self.network.name}.onnx",
            input_names=["pictures"],
            output_names=OUTPUTS[self.network.name],
            dynamic_axes={"pictures": dict(self.network.free_axes)},
            training=torch.onnx.TrainingMode.PRESERVE,  # no layers are merged, so `load` finds every weight
            dynamo=False,
        )
        self.network.train()


class Muon(torch.optim.Optimizer):
    """Keller Jordan's Muon optimiser. PyTorch's own takes no convolutions, and its bfloat16 is slow on a CPU."""

    def __init__(self, weights: list[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})

    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            gradient = weight.grad.reshape(len(weight), -1)
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
            momentum.lerp_(gradient, 0.1)
            update = _orthogonal(gradient.lerp(momentum, 0.9)) * 0.2 * max(gradient.shape) ** 0.5
            weight.data.mul_(1 - group["lr"] * 0.1)
            weight.data.sub_(update.reshape(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """A nearly orthogonal matrix with the same singular vectors, by Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
