"""The server opens no connection of its own, and keeps nothing outside its data folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import require

ROOT = Path(__file__).parents[1]
PORT = 8000  # free, since the network is the test's own
OWN_NETWORK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
CALLS = "/^(connect|sendto|sendm?msg|creat|open(at2?)?|(mkdir|mknod|link|symlink|rename)(at2?)?)$"
# As on a computer whose fonts have no cache yet.
FONTS = """<fontconfig>
  <dir>/usr/share/fonts/truetype/dejavu</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>"""


@pytest.fixture
def watch(tmp_path):
    """Runs Python in an empty home with only loopback. Returns where it tried to connect, and the files it left."""
    has_tools = all(shutil.which(tool) for tool in ("ip", "strace", "unshare"))
    require(has_tools and subprocess.run([*OWN_NETWORK, "true"]).returncode == 0, "It needs strace, ip and unshare")
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "fonts.conf").write_text(FONTS)
    environment = {  # without CI, which silences some libraries
        "PATH": os.environ["PATH"],
        "HOME": home,
        "PYTHONPATH": ROOT,
        "FONTCONFIG_FILE": tmp_path / "fonts.conf",
    }

    def run(*arguments):
        log = tmp_path / "calls"
        strace = ["strace", "--follow-forks", "--seccomp-bpf", "--decode-fds=path", f"--trace={CALLS}", "-o", log]
        subprocess.run([*OWN_NETWORK, *strace, sys.executable, *arguments], env=environment, cwd=home, check=True)
        calls = log.read_text().splitlines()
        left = {path for path in paths_written(calls, home) if is_left(path, tmp_path / "data")}
        return connections(calls), left | set(home.rglob("*"))

    return run


def connections(calls):
    """The calls that name any internet address but the server's own. Looking up a name is one."""
    server = f'sin_port=htons({PORT}), sin_addr=inet_addr("127.0.0.1")'
    return [call for call in calls if "sa_family=AF_INET" in call and server not in call]


def paths_written(calls, working_folder):
    for call in calls:
        if re.match(r"\d+ +(open.*O_(CREAT|WRONLY|RDWR)|creat|mkdir|mknod|link|symlink|rename)", call):
            folder, name = re.findall(r'(?:<([^>]*)>, )?"([^"]*)"', call)[-1]
            yield Path(working_folder, folder, name)


def is_left(path, data):
    if path.is_relative_to(data) or data.is_relative_to(path) or "__pycache__" in path.parts:
        return False
    return path.is_file() or path.is_dir()


def test_a_whole_evening_opens_no_connection_and_leaves_nothing_outside_the_data_folder(watch, tmp_path, pango):
    assert watch("-m", "tests.evening", tmp_path / "data", str(PORT)) == ([], set())


def test_the_watch_sees_what_a_child_process_sends_and_leaves(watch, tmp_path):
    script = f"""
import os, pathlib, socket, tempfile
if os.fork() == 0:
    listener = socket.create_server(("127.0.0.1", 9000))
    socket.create_connection(listener.getsockname())
    receiver = socket.socket(type=socket.SOCK_DGRAM)
    receiver.bind(("127.0.0.1", 9001))
    receiver.sendto(b"event", receiver.getsockname())
    pathlib.Path.home().joinpath(".device-id").touch()
    os.mkdir("{tmp_path}/queue")
    with tempfile.NamedTemporaryFile(dir="{tmp_path}", delete=False) as draft:
        os.rename(draft.name, "{tmp_path}/events")
    tempfile.NamedTemporaryFile().close()
"""
    attempts, left = watch("-c", script)
    assert [re.search(r"htons\((\d+)", call)[1] for call in attempts] == ["9000", "9001"]
    assert left == {tmp_path / "home/.device-id", tmp_path / "queue", tmp_path / "events"}
