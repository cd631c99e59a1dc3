"""The server that the `companion` command runs: waitress, which installs on every system."""

import ctypes
import errno
import gc
import logging
import platform
import signal
import socket
import sys

from flask import Flask
from waitress.server import create_server

from companion.exchange.scorebook_file import LARGEST_FILE
from companion.hosting.addresses import ServerError
from companion.photo.api import LARGEST_PHOTO
from companion.web.limits import SERVER_THREADS
from companion.workers import close_lanes

MOST_OPEN_FILES = 10_240  # the most that macOS grants

# From glibc's malloc.h.
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8


def listen(host: str, port: int) -> socket.socket:
    """Opens the port, or raises ServerError. Waitress itself would let two copies share a port on Windows."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    also_ipv4 = family == socket.AF_INET6 and socket.has_dualstack_ipv6()  # phones are given IPv4 addresses
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=also_ipv4)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            why = f"Port {port} is in use; stop the other program, or choose another with --port."
            raise ServerError(why) from None
        raise ServerError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


def run_server(app: Flask, listener: socket.socket) -> None:
    """Serves until a signal to stop. Saves that have begun are then finished, and slow work is not."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal with many phones
    gc.freeze()  # what start-up made stays for good, and scanning it would pause every request
    _share_freed_memory()
    server = create_server(
        app,
        sockets=[listener],
        threads=SERVER_THREADS,
        connection_limit=_allow_many_connections(),
        asyncore_use_poll=True,  # select() takes only 1,024 sockets
        max_request_body_size=2 * LARGEST_FILE,  # the app refuses first, in its own words
        inbuf_overflow=LARGEST_PHOTO + 1,  # a larger body waits in a file, and a photo must never
        clear_untrusted_proxy_headers=False,  # the app decides which proxy to believe
    )
    server.run()


def stop_on_signals() -> None:
    """Makes Ctrl+C, a service manager's signal and closing the terminal all stop the server cleanly."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        signals.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it
        signals.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)  # a second Ctrl+C must not cut the last backup short
        close_lanes()
        sys.exit()

    for number in signals:
        signal.signal(number, stop)


def _share_freed_memory() -> None:
    """Left to itself, glibc keeps a heap for each few threads, and in each the room that a photo once took."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_ARENA_MAX, 1)
        libc.mallopt(M_MMAP_THRESHOLD, 256_000)


def _allow_many_connections() -> int:
    """Raises the limit on open files, and returns how many connections fit. A phone holds up to six."""
    if sys.platform == "win32":
        return 450  # select() there takes 512 sockets
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = MOST_OPEN_FILES
    if hard != resource.RLIM_INFINITY:
        files = min(files, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return files * 3 // 4
