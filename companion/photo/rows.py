"""Which tiles lie side by side, where one set ends and the next begins, and in which order the sets are read."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from companion.photo.networks import UPRIGHT, UPSIDE_DOWN, Face
from companion.photo.picture import CENTRE, RIGHT, seen_from
from companion.rules.editions import DEFAULT_EDITION
from companion.rules.sets import lay_out

# Gaps are in tile widths, and count from the usual gap between tiles in the photo.
TOUCHING = 0.12  # tiles this close are one set, whatever they show
LIKELY_BREAK = 0.35
APART = 0.75  # tiles this far apart are never one set
WIDEST_GAP = 1.0  # in a row

HALF_TURN = np.array([[1], [-1], [-1]], np.float32)
LOOSEST_RULES = replace(DEFAULT_EDITION, wrap=True)

Row = list[Face]
Side = tuple[int, bool]  # a tile's index, and whether this is its right side


def rows_of(faces: list[Face]) -> list[Row]:
    """Chains of neighbours. Every pose in a row is turned the way that most of its tiles face."""
    links = _links(faces)
    rows = []
    while links:
        ends = [index for index, linked in links.items() if len(linked) < 2]
        onward = ends[:1]
        row = []
        while onward:
            row.append(faces[onward[0]])
            onward = [index for index in links.pop(onward[0]) if index in links]
        rows.append(_facing_one_way(row))
    return rows


def _links(faces: list[Face]) -> dict[int, list[int]]:
    """Each tile's neighbours, by index. A tile has at most one on each side, and no chain closes to a ring."""
    links: dict[int, list[int]] = {index: [] for index in range(len(faces))}
    row_of = np.arange(len(faces))
    taken: set[Side] = set()
    for sides in _facing_sides(faces):
        first, second = (index for index, _is_right in sides)
        if row_of[first] != row_of[second] and taken.isdisjoint(sides):
            taken.update(sides)
            links[first].append(second)
            links[second].append(first)
            row_of[row_of == row_of[second]] = row_of[first]
    return links


def _facing_sides(faces: list[Face]) -> list[tuple[Side, Side]]:
    """For each two tiles that lie side by side, the sides that they turn to each other. The closest come first."""
    poses = np.array([face.pose for face in faces])
    seen = np.array([seen_from(pose, poses) for pose in poses])  # [a, b] is tile b as tile a sees it
    along = np.abs(seen[:, :, CENTRE, 0])
    along = (along + along.T) / 4  # in tile widths, as the mean of both tiles' views
    off = np.abs(seen[:, :, CENTRE, 1])
    off = (off + off.T) / 4
    askew = np.abs(seen[:, :, RIGHT, 1]) > np.abs(seen[:, :, RIGHT, 0]) * 0.6
    beside = (along > 0.5) & (along < 1 + WIDEST_GAP) & (off < 0.45) & ~(askew & askew.T)
    distance = along + off
    pairs = sorted(np.argwhere(np.triu(beside)).tolist(), key=lambda pair: distance[tuple(pair)])
    on_right = (seen[:, :, CENTRE, 0] > 0).tolist()
    return [((one, on_right[one][other]), (other, on_right[other][one])) for one, other in pairs]


def _facing_one_way(row: Row) -> Row:
    """Turns every pose along the row, and then the whole row round if most of its numerals are upside down."""
    steps = [after.pose[CENTRE] - before.pose[CENTRE] for before, after in pairwise(row)]
    steps.append(steps[-1] if steps else row[0].pose[RIGHT])
    row = [face if face.pose[RIGHT] @ step > 0 else _turned(face) for face, step in zip(row, steps, strict=True)]
    if sum(face.numbers[UPRIGHT].sum() - face.numbers[UPSIDE_DOWN].sum() for face in row) < 0:
        return [_turned(face) for face in reversed(row)]
    return row


def _turned(face: Face) -> Face:
    return replace(face, pose=face.pose * HALF_TURN, numbers=face.numbers[::-1])


def sets_of(rows: list[Row]) -> list[Row]:
    """Cuts the rows into sets. Returns them from the top down, and from left to right where they are about level."""
    every_gap = [gap for row in rows for gap in _gaps(row)]
    usual_gap = min(median(every_gap), 0.25) if len(every_gap) > 1 else 0
    waiting = []
    for row in rows:
        waiting += _cut(row, [gap - usual_gap for gap in _gaps(row)])
    waiting.sort(key=_level)
    ordered = []
    while waiting:
        lowest = _level(waiting[0]) + waiting[0][0].size * 0.6
        line = [row for row in waiting if _level(row) <= lowest]
        ordered += sorted(line, key=lambda row: float(row[0].pose[CENTRE, 0]))
        waiting = waiting[len(line) :]
    return ordered


def _level(row: Row) -> float:
    return float(row[0].pose[CENTRE, 1] + row[-1].pose[CENTRE, 1]) / 2


def _gaps(row: Row) -> list[float]:
    """The space between each two neighbours. A step up or down, past the usual slip, adds to it."""
    gaps = []
    for left, right in pairwise(row):
        between = (left.pose + right.pose) / 2
        along, off = (right.pose[CENTRE] - left.pose[CENTRE]) @ np.linalg.pinv(between[RIGHT:]) / 2
        gaps.append(float(along - 1 + max(0, abs(off) - 0.12)))
    return gaps


def _cut(row: Row, gaps: list[float]) -> list[Row]:
    """Cuts a row at its wide gaps. Only a gap that could be either is decided by whether the sets are then legal."""
    best: dict[int, tuple[float, list[Row]]] = {0: (0, [])}  # the best score and sets for the first so many tiles
    for end in range(1, len(row) + 1):
        gain = 0.0
        if end < len(row):
            if gaps[end - 1] <= TOUCHING:
                continue
            gain = gaps[end - 1] - LIKELY_BREAK
        options = []
        for start, (score, sets) in best.items():
            if all(gap < APART for gap in gaps[start : end - 1]):
                last_set = row[start:end]
                options.append((score + gain - _oddness(last_set), [*sets, last_set]))
        best[end] = max(options, key=lambda option: option[0])
    _score, sets = best[len(row)]
    return sets


def _oddness(faces: Row) -> float:
    """How much of a gap it is worth to avoid this set. A stray end costs more than leaving it on an illegal row."""
    if lay_out([face.tile for face in faces], LOOSEST_RULES).valid:
        return 0
    if len(faces) < 3:
        return 0.1 * len(faces) + 0.3
    return 0.1 * len(faces)
