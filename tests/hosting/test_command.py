import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner
from ifaddr import IP, Adapter

from companion.cli import main
from companion.hosting.addresses import likeliest_first, phone_urls
from companion.hosting.terminal import for_powershell
from tests.people import BOOKLET, Person
from tests.servers import has_ended, require, rounds_in, until


def run_companion(*arguments, **environment):
    settings = {name: str(value) for name, value in environment.items() if value}
    return CliRunner().invoke(main, [*map(str, arguments)], env=settings, catch_exceptions=False)


def refusal(*arguments, **environment):
    """The one line that a refused command prints."""
    result = run_companion(*arguments, **environment)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1), result.stderr
    return result.stderr


@pytest.mark.parametrize(
    ("host", "addresses", "urls"),
    [
        ("0.0.0.0", ["127.0.0.1", "10.0.0.5", "192.168.1.20"], ["http://192.168.1.20:8000", "http://10.0.0.5:8000"]),
        ("0.0.0.0", ["127.0.0.1", "169.254.3.4"], ["http://127.0.0.1:8000"]),
        ("::1", ["192.168.1.20"], ["http://[::1]:8000"]),
    ],
)
def test_phones_are_given_an_address_and_not_the_wildcard(monkeypatch, host, addresses, urls):
    adapter = Adapter("eth0", "eth0", [IP(address, 24, "eth0") for address in addresses])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    assert phone_urls(host, 8000) == urls


def test_the_port_may_come_from_the_environment(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--host", "127.0.0.1", "--data", tmp_path, PORT=port)


def test_what_stops_it_gets_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        serve = ["--host", "127.0.0.1", "--port", port, "--data"]
        assert f"Port {port} is in use" in refusal(*serve, tmp_path / "other")
    assert not (tmp_path / "other").exists()  # the other program may be an older release, with this data
    (tmp_path / "file").touch()
    assert "Cannot write to" in refusal(*serve, tmp_path / "file" / "data")
    assert "must look like postgresql://" in refusal(*serve, tmp_path, COMPANION_DATABASE_URL="nonsense")
    assert "There is no data" in refusal("backup", tmp_path / "copy", "--data", tmp_path / "nowhere")


def test_a_real_adapter_comes_before_virtual_ones_on_windows():
    described = {
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Microsoft Wi-Fi Direct Virtual Adapter #2": "192.168.137.1",
        "Hyper-V Virtual Ethernet Adapter": "172.20.0.5",
        "Unheard-of Hotspot": "192.168.2.1",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.23",
    }
    adapters = [Adapter("{GUID}", name, [IP(address, 24, name)]) for name, address in described.items()]
    assert likeliest_first(adapters)[0] == "10.0.0.23"


def test_commands_are_quoted_for_powershell():
    assert for_powershell([r".venv\Scripts\companion", "--data", "D:\\x"]) == r".venv\Scripts\companion --data D:\x"
    assert for_powershell([r"C:\Ann O'Day\companion", "host"]) == r"& 'C:\Ann O''Day\companion' host"


def test_a_person_at_a_desktop_gets_the_host_page(tmp_path, make_app):
    require(hasattr(os, "openpty"), "This system has no pseudo-terminals")
    screen, terminal = os.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "SSH_CONNECTION"}
    environment |= {"BROWSER": "echo opened %s", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "companion", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(command, stdout=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        try:
            while not (opened := re.search(rb"opened (\S+(/host/\w{32}))", shown)) or b"Ctrl+C" not in shown:
                shown += os.read(screen, 9999)
        finally:
            process.terminate()
    os.close(screen)
    assert shown.count(opened[1]) == 2
    assert b"\x1b[38;5;231m\x1b[48;5;16m" in shown  # the code brings its own white and black
    host, page = Person(make_app(".")), opened[2].decode()
    assert host.get(page).status_code == 200
    replaced = run_companion("host", "--replace", "--data", tmp_path).stdout.strip()
    assert [host.get(path).status_code for path in (page, replaced[-38:])] == [404, 200]


def play_and_stop(server, how):
    """Returns the exit status, once the workers have ended too."""
    game = server.new_game(open=True)
    for racks in BOOKLET:
        server.play(game, racks)
    server.call("POST", "/api/check/play", {"edition": "xp", "table": "r1 r2 r3", "rack": "r4"})
    workers = server.processes()[1:]
    server.process.send_signal(how)
    status = server.process.wait(30)
    assert workers
    until(lambda: all(map(has_ended, workers)))
    return status


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM"])
def test_a_clean_stop_leaves_one_whole_file_and_a_backup_that_mends_later_damage(server, tmp_path, how):
    assert play_and_stop(server, signal.Signals[how]) == 0
    file = server.data / "companion.sqlite3"
    assert sorted(server.data.iterdir()) == [server.data / "backups", file, server.data / "temporary"]
    assert rounds_in(shutil.copy(file, tmp_path)) == 4

    file.write_bytes(b"")
    said = refusal("--host", "127.0.0.1", "--port", 0, "--data", server.data)
    assert "damaged: the file is empty" in said
    assert run_companion("restore", *shlex.split(said.partition(" restore ")[2])).exit_code == 0
    assert rounds_in(file) == 4


def test_a_service_logs_where_to_go_but_no_link_and_its_workers_end_with_it(server):
    address = f"http://127.0.0.1:{server.port}"
    for said in (address, "█", str(server.data), f"scorebooks --host 127.0.0.1 --port {server.port}"):
        assert said in server.greeting
    assert "/host/" not in server.greeting
    assert server.call("GET", "/health") == (200, {"ok": True})
    play_and_stop(server, signal.SIGKILL)


def test_the_host_lists_and_removes_scorebooks(app, host, guest):
    data = app.config["LOCATION"].folder
    host.starts(playing=BOOKLET)
    guest.starts(players=["Eli", "Fay"])
    invitation = run_companion("invite", "--data", data).stdout.strip()[-35:]
    assert "nothing was erased" in refusal("remove", 1, 9, "--yes", "--data", data)
    assert "Eli, Fay\nErased 1." in run_companion("remove", "--unplayed", "--yes", "--data", data).stdout
    assert guest.client.get(invitation).status_code == 303
    printed = run_companion("scorebooks", "--host", "127.0.0.1", COMPANION_DATA=data).stdout
    assert f"1 game: Ana, Ben, Cy, Dee\nhttp://127.0.0.1:8000{host.scorebook_url}\n" in printed
    host.submit("/club/links", name="The Jokers")
    assert "1 game: The Jokers\n" in run_companion("scorebooks", COMPANION_DATA=data).stdout


@pytest.mark.both_databases
def test_backup_and_restore_while_the_app_is_open_destroy_nothing(app, host, make_app, tmp_path, database_url):
    where = {"COMPANION_DATA": app.config["LOCATION"].folder, "COMPANION_DATABASE_URL": database_url}
    game = host.starts(playing=BOOKLET[:1])
    assert run_companion("backup", tmp_path / "copy", **where).exit_code == 0
    assert "already exists" in refusal("backup", tmp_path / "copy", **where)
    game.play(BOOKLET[1])

    kept = run_companion("restore", tmp_path / "copy", **where).stdout.rpartition("is kept in ")[2].strip()
    assert game.state["seen"] == 1
    run_companion("restore", kept, "--data", tmp_path / "elsewhere")
    assert Person(make_app("elsewhere")).get(game.api).json["seen"] == 2


def test_restore_refuses_what_is_no_backup_and_rescues_a_damaged_database(app, host, make_app, tmp_path):
    game, data = host.starts(playing=BOOKLET), app.config["LOCATION"].folder
    run_companion("backup", tmp_path / "copy", "--data", data)
    for content in (b"", b"Ana,Ben\n", (tmp_path / "copy").read_bytes()[:20_000]):
        (tmp_path / "wrong").write_bytes(content)
        assert "nothing was changed" in refusal("restore", tmp_path / "wrong", "--data", data)
    assert game.state["seen"] == 4

    (damaged := tmp_path / "damaged").mkdir()
    (damaged / "companion.sqlite3").write_bytes(b"damaged" * 999)
    assert "damaged-" in run_companion("restore", tmp_path / "copy", "--data", damaged).stdout
    assert Person(make_app("damaged")).get(game.api).json == game.state
