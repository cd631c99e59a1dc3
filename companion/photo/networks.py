"""The model: two small networks, which tests/training makes."""

from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from companion.photo.cutouts import HEIGHT, WIDTH, Floats

OUTPUTS = {"finder": ["cells"], "reader": ["faces", "colours", "poses"]}


def run(network: str, pictures: Floats) -> list[Floats]:
    """Takes pictures as rows of RGB pixels."""
    net = _loaded(network)
    net.setInput(np.ascontiguousarray(pictures.transpose(0, 3, 1, 2)))
    return [np.array(answer, np.float32) for answer in net.forward(OUTPUTS[network])]


def try_out() -> None:
    """Runs both networks on a blank picture. Raises whatever keeps them from working."""
    run("finder", np.zeros((1, 64, 64, 3), np.float32))
    run("reader", np.zeros((1, HEIGHT, WIDTH, 3), np.float32))


@cache
def _loaded(network: str) -> cv2.dnn.Net:
    cv2.setNumThreads(1)  # the other cores are the scoreboard's
    model = files("companion.photo").joinpath("model", f"{network}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
