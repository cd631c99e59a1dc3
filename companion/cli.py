"""The `companion` command."""

import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from flask import Flask, url_for

from companion.app import create_app
from companion.hosting.addresses import EVERY_ADDRESS, ServerError, phone_urls
from companion.hosting.automatic_backups import LONGEST_KEPT
from companion.hosting.backups import back_up, newest_good_backup, restore
from companion.hosting.households import (
    Household,
    host_link,
    households,
    invite_household,
    numbered_households,
    unplayed_households,
)
from companion.hosting.server import listen, run_server, stop_on_signals
from companion.hosting.terminal import echo_qr_code, has_desktop, is_terminal, own_command
from companion.storage.database import Damaged, StorageError
from companion.storage.links import erase_scorebook
from companion.storage.location import locate

USUAL_HOST = "0.0.0.0"
USUAL_PORT = 8000
MOST_QR_CODES = 10  # more would scroll the list of scorebooks away

data_option = click.option("--data", type=click.Path(path_type=Path), help="The data folder [COMPANION_DATA].")
host_option = click.option("--host", default=USUAL_HOST, help="The address that it listens on.  [default: all]")
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=USUAL_PORT, envvar="PORT", help="[default: PORT, or 8000]"
)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    return host_option(port_option(data_option(command)))


class Command(click.Command):
    """A command that reports the failures a host can mend in one line, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Damaged as error:
            raise click.ClickException(f"{error} {_restore_advice(ctx.params['data'])}") from None
        except (StorageError, ServerError) as error:
            raise click.ClickException(str(error)) from None


class Commands(click.Group):
    """The group of commands, which runs `serve` when none is named."""

    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Commands)
@click.version_option(package_name="tile-companion")
def main() -> None:
    """Scorekeeper, referee and printer for Rummikub and RUNO. Without a command, it serves."""


@main.command()
@server_options
@click.option("--no-browser", is_flag=True, help="Do not open the host page.")
def serve(host: str, port: int, data: Path | None, no_browser: bool) -> None:
    """Serve the app to the phones on this network."""
    # The port comes first: an older release that is still running must not have its database migrated.
    with listen(host, port) as listener:
        port = listener.getsockname()[1]
        app = create_app({"DATA": data})
        stop_on_signals()
        urls = _server_urls(app, host, port)
        app.config.update(PHONE_URL=urls[0], OTHER_URLS=urls[1:])
        options = _options_to_repeat(host, port, data)

        click.echo(f"Tile Companion is running. On a phone, scan the code or open {urls[0]}")
        echo_qr_code(urls[0])
        if urls[1:]:
            click.echo(f"If that address does not answer, try {' or '.join(urls[1:])}")
        click.echo(f"Your data is in {app.config['LOCATION']}")
        click.echo(f"Games missing after a change of address? Run: {own_command('scorebooks', *options)}")
        if is_terminal():
            _offer_host_page(app, host, port, open_browser=has_desktop() and not no_browser)
        else:  # this goes to a service's log, which must hold no link
            click.echo(f"For your host page, run: {own_command('host', *options)}")
        click.echo("Press Ctrl+C to stop.")
        run_server(app, listener)


@main.command("host")
@server_options
@click.option("--replace", is_flag=True, help="Make a new link, and shut out the old one.")
def show_host_page(host: str, port: int, data: Path | None, replace: bool) -> None:
    """Print the link to the host page, which shows every scorebook."""
    with _open_data(data, host, port):
        click.echo(_host_page_url(replace))


@main.command()
@server_options
def scorebooks(host: str, port: int, data: Path | None) -> None:
    """Print each scorebook's number and link, to open it on any device."""
    with _open_data(data, host, port):
        found = households()
        for household in found:
            click.echo(_describe(household))
            url = url_for("scorebook.join", link=household.link, _external=True)
            click.echo(url)
            if len(found) <= MOST_QR_CODES:
                echo_qr_code(url)
    click.echo("Each link opens everything in its scorebook." if found else "There are no scorebooks yet.")


@main.command()
@server_options
def invite(host: str, port: int, data: Path | None) -> None:
    """Make an empty scorebook, and print the link to send to its people."""
    with _open_data(data, host, port):
        click.echo(url_for("scorebook.join", link=invite_household().link, _external=True))


@main.command()
@click.argument("numbers", nargs=-1, type=click.IntRange(1, 2**31 - 1))
@click.option("--unplayed", is_flag=True, help="Every scorebook that started a game and never scored a round.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def remove(numbers: tuple[int, ...], unplayed: bool, yes: bool, data: Path | None) -> None:
    """Erase the scorebooks with these NUMBERS, which `scorebooks` shows."""
    if bool(numbers) == unplayed:
        raise click.UsageError("Give either the scorebooks' numbers or --unplayed.")
    with _open_data(data):
        found = unplayed_households() if unplayed else numbered_households(numbers)
        unknown = set(numbers) - {household.id for household in found}
        if unknown:
            raise click.ClickException(f"There is no scorebook {min(unknown)}; nothing was erased.")
        for household in found:
            click.echo(_describe(household))
        if found and not yes:
            click.confirm("Erase these for good?", abort=True)
        for household in found:
            erase_scorebook(household.id)
    click.echo(f"Erased {len(found)}. The automatic backups keep a copy for up to {LONGEST_KEPT} days of use.")


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_option
def backup(file: Path, data: Path | None) -> None:
    """Copy all data to FILE, and check the copy. The server may be running."""
    back_up(locate(data), file)
    click.echo(f"Backed up to {file}")


@main.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore_backup(file: Path, data: Path | None) -> None:
    """Replace all data with the backup in FILE, keeping a copy of what was there."""
    location = locate(data)
    kept = restore(location, file)
    click.echo(f"Restored {file} into {location}. If the server is running, restart it.")
    if kept:
        click.echo(f"The data that was there before is kept in {kept}")


@contextmanager
def _open_data(data: Path | None, host: str = "127.0.0.1", port: int = USUAL_PORT) -> Iterator[None]:
    """Opens data that already exists. Inside the block, `url_for` gives links to a server at `host` and `port`."""
    locate(data).require_data()
    app = create_app({"DATA": data, "AUTOMATIC_BACKUPS": False})
    with app.test_request_context(base_url=_server_urls(app, host, port)[0]):
        yield


def _server_urls(app: Flask, host: str, port: int) -> list[str]:
    if app.config["PUBLIC_URL"]:
        return [app.config["PUBLIC_URL"]]
    return phone_urls(host, port)


def _options_to_repeat(host: str, port: int, data: Path | None) -> list[object]:
    """The options that another command needs in order to mean this server."""
    options: list[object] = []
    if host != USUAL_HOST:
        options += ["--host", host]
    if port != USUAL_PORT:
        options += ["--port", port]
    if data is not None:
        options += ["--data", data]
    return options


def _offer_host_page(app: Flask, host: str, port: int, open_browser: bool) -> None:
    on_this_computer = _server_urls(app, EVERY_ADDRESS.get(host, host), port)[0]
    with app.test_request_context(base_url=on_this_computer):
        url = _host_page_url()
    click.echo(f"Your host page, which is for you alone: {url}")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _host_page_url(replace: bool = False) -> str:
    return url_for("host.overview", key=host_link(replace), _external=True)


def _describe(household: Household) -> str:
    if household.changed_at is None:
        return f"Scorebook {household.id} has no games yet"
    day = datetime.fromtimestamp(household.changed_at, UTC).astimezone().date()
    games = "1 game" if household.games == 1 else f"{household.games} games"
    return f"Scorebook {household.id}, last used {day}, {games}: {', '.join(household.names)}"


def _restore_advice(data: Path | None) -> str:
    """The sentence that tells the host which command mends a damaged database."""
    location = locate(data)
    good = newest_good_backup(location)
    if good is None:
        return f"Restore a backup of your own with: {own_command('restore', 'FILE', '--data', location.folder)}"
    command = own_command("restore", good.file, "--data", location.folder)
    return f"To go back to the newest good backup, of {good.taken.astimezone():%Y-%m-%d %H:%M}, run: {command}"
