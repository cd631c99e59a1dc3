"""The script that starts the container, with a program that only says so in place of the server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The container runs Linux")

START = Path(__file__).parents[2] / "docs/container/start"
OWN_DISK = "/"
IN_MEMORY = "/dev/shm"
ANOTHER_MOUNT = "/proc"


@pytest.fixture
def start(tmp_path):
    program = tmp_path / "companion"
    program.write_text("#!/bin/sh\necho serving")
    program.chmod(0o700)

    def run(**variables):
        path = f"{tmp_path}:{os.environ['PATH']}"
        return subprocess.run(["sh", START], env={"PATH": path, **variables}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("folder", [OWN_DISK, IN_MEMORY])
def test_it_does_not_start_where_the_games_would_be_lost(start, folder):
    refused = start(COMPANION_DATA=folder)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"Mount a volume that lasts at {folder}." in refused.stderr


def test_it_starts_with_a_volume_or_with_postgresql(start):
    assert start(COMPANION_DATA=ANOTHER_MOUNT).stdout == "serving\n"
    assert start(COMPANION_DATA=OWN_DISK, COMPANION_DATABASE_URL="postgresql://db/scores").stdout == "serving\n"
