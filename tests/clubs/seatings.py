"""Draws evenings, and counts what a seating is judged by."""

from collections import Counter
from itertools import combinations
from random import Random

from companion.clubs.mixing import mix


def mixed(turnouts, seed):
    """One sitting for each list of players, each drawn without knowing of the next."""
    chance, sittings = Random(seed), []
    for present in turnouts:
        sittings.append(mix(present, sittings, chance))
    return sittings


def repeats(sittings):
    pairs = Counter(pair for sitting in sittings for table in sitting for pair in combinations(sorted(table), 2))
    return pairs.total() - len(pairs)


def small_tables(sittings, players):
    counts = Counter(player for sitting in sittings for table in sitting if len(table) < 4 for player in table)
    return [counts[player] for player in players]
