"""Which tiles lie side by side, and where one set ends and the next begins."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from companion.photo.cutouts import CENTRE, RIGHT, seen_from
from companion.photo.faces import HALF_TURN, UPRIGHT, UPSIDE_DOWN, Face
from companion.rules.editions import DEFAULT_EDITION
from companion.rules.sets import lay_out

# Gaps are in tile widths, and count from the usual gap between tiles in the photo.
TOUCHING = 0.12  # tiles this close are one set, whatever they show
APART = 0.75  # and tiles this far apart never are
LIKELY_BREAK = 0.35
WIDEST_GAP = 1.0

_ANY_RULES = replace(DEFAULT_EDITION, wrap=True)

Row = list[Face]


def rows_of(faces: list[Face]) -> list[Row]:
    """Chains of neighbours. Every pose in a row is turned the way that most of its tiles face."""
    links: dict[int, list[int]] = {index: [] for index in range(len(faces))}
    row_of = list(links)
    taken: set[tuple[int, bool]] = set()
    for first, second, sides in _neighbours(faces):
        if row_of[first] != row_of[second] and not taken & sides:
            taken |= sides
            links[first].append(second)
            links[second].append(first)
            row_of = [row_of[first] if row == row_of[second] else row for row in row_of]
    rows = []
    while links:
        chain = [next(index for index, linked in links.items() if len(linked) < 2)]
        while onward := [index for index in links.pop(chain[-1]) if index in links]:
            chain += onward
        rows.append(_facing_one_way([faces[index] for index in chain]))
    return rows


def sets_of(rows: list[Row]) -> list[Row]:
    gaps = [[_gap(*pair) for pair in pairwise(row)] for row in rows]
    every_gap = [gap for row in gaps for gap in row]
    usual = min(median(every_gap), 0.25) if len(every_gap) > 1 else 0
    return [tiles for row, own in zip(rows, gaps, strict=True) for tiles in _cut(row, [gap - usual for gap in own])]


def _neighbours(faces: list[Face]) -> list[tuple[int, int, set[tuple[int, bool]]]]:
    """Pairs that lie side by side, the closest first, with the side of each that the other takes."""
    poses = np.array([face.pose for face in faces])
    seen = np.array([seen_from(pose, poses) for pose in poses])
    along, off = np.abs(seen[:, :, CENTRE]).transpose(2, 0, 1) / 2
    askew = np.abs(seen[:, :, RIGHT, 1]) > np.abs(seen[:, :, RIGHT, 0]) * 0.6
    along, off = (along + along.T) / 2, (off + off.T) / 2
    beside = (along > 0.5) & (along < 1 + WIDEST_GAP) & (off < 0.45) & ~(askew & askew.T)
    pairs = sorted(np.argwhere(np.triu(beside)).tolist(), key=lambda pair: (along + off)[tuple(pair)])
    on_right = (seen[:, :, CENTRE, 0] > 0).tolist()
    return [(one, other, {(one, on_right[one][other]), (other, on_right[other][one])}) for one, other in pairs]


def _facing_one_way(row: Row) -> Row:
    onward = [after.pose[CENTRE] - before.pose[CENTRE] for before, after in pairwise(row)] or [row[0].pose[RIGHT]]
    steps = zip(row, [*onward, onward[-1]], strict=False)
    row = [face if face.pose[RIGHT] @ step > 0 else _turned(face) for face, step in steps]
    if sum(face.numbers[UPRIGHT].sum() - face.numbers[UPSIDE_DOWN].sum() for face in row) < 0:
        return [_turned(face) for face in reversed(row)]
    return row


def _turned(face: Face) -> Face:
    return replace(face, pose=face.pose * HALF_TURN, numbers=face.numbers[::-1])


def _gap(left: Face, right: Face) -> float:
    """The space between two neighbours. A step up or down, past the usual slip, adds to it."""
    between = (left.pose + right.pose) / 2
    along, off = (right.pose[CENTRE] - left.pose[CENTRE]) @ np.linalg.pinv(between[RIGHT:]) / 2
    return float(along - 1 + max(0, abs(off) - 0.12))


def _cut(row: Row, gaps: list[float]) -> list[Row]:
    """Cuts at the wide gaps. Only a gap that could be either is decided by whether the sets are then legal."""
    best: dict[int, tuple[float, list[Row]]] = {0: (0, [])}
    for end in range(1, len(row) + 1):
        if end < len(row) and gaps[end - 1] <= TOUCHING:
            continue
        gain = gaps[end - 1] - LIKELY_BREAK if end < len(row) else 0
        best[end] = max(
            (
                (score + gain - _oddness(row[start:end]), [*sets, row[start:end]])
                for start, (score, sets) in best.items()
                if all(gap < APART for gap in gaps[start : end - 1])
            ),
            key=lambda option: option[0],
        )
    return best[len(row)][1]


def _oddness(faces: Row) -> float:
    """How much of a gap it is worth to avoid this set. A stray end costs more than leaving it on an illegal row."""
    if lay_out([face.tile for face in faces], _ANY_RULES).valid:
        return 0
    return 0.1 * len(faces) + (0.3 if len(faces) < 3 else 0)
