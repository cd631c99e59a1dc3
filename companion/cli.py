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

from companion.records.scorebooks import hosting
from companion.records.scorebooks.books import erase_scorebook
from companion.records.storage.automatic_backups import LONGEST_KEPT
from companion.records.storage.backups import back_up, newest_good_backup, restore
from companion.records.storage.engine import Damaged, StorageError
from companion.records.storage.location import locate
from companion.terminal import echo_qr_code, has_desktop, has_person, own_command
from companion.web.app import create_app
from companion.web.http.addresses import EVERY_ADDRESS, ServerError, phone_urls
from companion.web.http.server import Server, listen

USUAL_HOST, USUAL_PORT = "0.0.0.0", 8000

data_option = click.option("--data", type=click.Path(path_type=Path), help="The data folder [COMPANION_DATA].")
host_option = click.option("--host", default=USUAL_HOST, help="The address that it listens on.  [default: all]")
port_option = click.option("--port", type=click.IntRange(0, 65535), default=USUAL_PORT, show_default=True)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    return host_option(port_option(data_option(command)))


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Damaged as error:
            raise click.ClickException(f"{error} {_restore_advice(ctx.params['data'])}") from None
        except (StorageError, ServerError) as error:
            raise click.ClickException(str(error)) from None


class Commands(click.Group):
    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        serving = not args or (args[0].startswith("-") and args[0] not in ("--help", "--version"))
        return super().parse_args(ctx, ["serve", *args] if serving else args)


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
    listener = click.get_current_context().with_resource(listen(host, port))
    port = listener.getsockname()[1]
    app = create_app({"DATA": data})
    server = Server(app, listener)
    first, *others = _addresses(app, host, port)
    app.config.update(PHONE_URL=first, OTHER_URLS=others)
    app.extensions["backups"].start()
    try:
        click.echo(f"Tile Companion is running. On a phone, scan the code or open {first}")
        echo_qr_code(first)
        if others:
            click.echo(f"If that address does not answer, try {' or '.join(others)}")
        click.echo(f"Your data is in {app.config['LOCATION']}")
        listing = own_command("scorebooks", *_as_options(host, port, data))
        click.echo(f"Games missing after a change of address? Run: {listing}")
        if has_person():
            here = _addresses(app, EVERY_ADDRESS.get(host, host), port)[0]
            with app.test_request_context(base_url=here):
                page = _host_page()
            click.echo(f"Your host page, which is for you alone: {page}")
            if has_desktop() and not no_browser:
                threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
        else:
            click.echo(f"For your host page, run: {own_command('host', *_as_options(host, port, data))}")
        click.echo("Press Ctrl+C to stop.")
        server.run()
    finally:
        app.extensions["backups"].stop()


@main.command("host")
@server_options
@click.option("--replace", is_flag=True, help="Make a new link, and shut out the old one.")
def show_host_page(host: str, port: int, data: Path | None, replace: bool) -> None:
    """Print the link to the host page, which shows every scorebook."""
    with _opened(data, host, port):
        click.echo(_host_page(replace))


@main.command()
@server_options
def scorebooks(host: str, port: int, data: Path | None) -> None:
    """Print each scorebook's number and link, to open it on any device."""
    with _opened(data, host, port):
        found = hosting.households()
        for household in found:
            click.echo(_describe(household))
            click.echo(url := url_for("scorebook.join", link=household.link, _external=True))
            if len(found) <= 10:  # more would scroll the list away
                echo_qr_code(url)
    click.echo("Each link opens everything in its scorebook." if found else "There are no scorebooks yet.")


@main.command()
@server_options
def invite(host: str, port: int, data: Path | None) -> None:
    """Make an empty scorebook, and print the link to send to its people."""
    with _opened(data, host, port):
        click.echo(url_for("scorebook.join", link=hosting.invite().link, _external=True))


@main.command()
@click.argument("numbers", nargs=-1, type=click.IntRange(1, 2**31 - 1))
@click.option("--unplayed", is_flag=True, help="Every scorebook that started a game and never scored a round.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def remove(numbers: tuple[int, ...], unplayed: bool, yes: bool, data: Path | None) -> None:
    """Erase the scorebooks with these NUMBERS, which `scorebooks` shows."""
    if bool(numbers) == unplayed:
        raise click.UsageError("Give either the scorebooks' numbers or --unplayed.")
    with _opened(data):
        found = hosting.unplayed() if unplayed else hosting.numbered(numbers)
        if unknown := set(numbers) - {each.id for each in found}:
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
def _opened(data: Path | None, host: str = "127.0.0.1", port: int = USUAL_PORT) -> Iterator[None]:
    locate(data).require_data()
    app = create_app({"DATA": data})
    with app.test_request_context(base_url=_addresses(app, host, port)[0]):
        yield


def _addresses(app: Flask, host: str, port: int) -> list[str]:
    return [public] if (public := app.config["PUBLIC_URL"]) else phone_urls(host, port)


def _as_options(host: str, port: int, data: Path | None) -> Iterator[object]:
    for option, value, usual in (("--host", host, USUAL_HOST), ("--port", port, USUAL_PORT), ("--data", data, None)):
        if value != usual:
            yield from (option, value)


def _host_page(replace: bool = False) -> str:
    return url_for("host.overview", key=hosting.host_link(replace), _external=True)


def _describe(household: hosting.Household) -> str:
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
