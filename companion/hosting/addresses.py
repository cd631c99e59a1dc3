"""The addresses under which phones reach the server: on the local network, or through a proxy."""

import os
import re
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import ifaddr
from werkzeug.middleware.proxy_fix import ProxyFix

# The hosts that mean "listen on every address", each with the address by which this computer reaches itself.
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}

_SITE = re.compile(r"(?i)https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?")

# Unix names an adapter; Windows describes its driver.
_VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge|veth|virbr|vmnet|vboxnet|utun|tun|tap|wg|zt)"
    r"|docker|virtual|vmware|hyper-v|vpn|tunnel|tailscale|zerotier|wireguard|bluetooth|loopback",
    re.IGNORECASE,
)


class ServerError(Exception):
    """The server cannot start. The message is one sentence for the user."""


def public_url() -> str:
    """Returns COMPANION_PUBLIC_URL, or "" if it is not set. Raises ServerError if it is not a site's address."""
    url = os.environ.get("COMPANION_PUBLIC_URL", "").rstrip("/")
    if url and not _SITE.fullmatch(url):
        raise ServerError("COMPANION_PUBLIC_URL must look like https://scores.example.org, with no path.")
    return url


def behind_proxy(app: WSGIApplication, public_url: str, proxy: str) -> WSGIApplication:
    """WSGI middleware that gives `app` the phone's address and scheme instead of the proxy's.

    Limits are counted by address, so only `proxy` may name the phone's; "*" stands for any caller. Anyone may say that
    a request came over HTTPS, which only makes the cookies and links in the answer secure.
    """
    if not public_url and not proxy:
        return ProxyFix(app, x_for=0, x_proto=1)
    scheme = urlsplit(public_url).scheme
    proxy = proxy or "127.0.0.1"
    with_phones_address = ProxyFix(app, x_for=1, x_proto=0)

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if scheme:
            environ["wsgi.url_scheme"] = scheme
        elif environ.get("HTTP_X_FORWARDED_PROTO") == "https":
            environ["wsgi.url_scheme"] = "https"
        caller = environ.get("REMOTE_ADDR", "").removeprefix("::ffff:")  # an IPv6 socket puts that before IPv4
        if proxy in ("*", caller):
            return with_phones_address(environ, start_response)
        return app(environ, start_response)

    return middleware


def phone_urls(host: str, port: int) -> list[str]:
    """Returns at least one URL of a server that listens on `host`. The likeliest to work on a phone is first."""
    addresses = [host]
    if host in EVERY_ADDRESS:
        addresses = likeliest_first(ifaddr.get_adapters()) or [EVERY_ADDRESS[host]]
    return [_url(address, port) for address in addresses]


def likeliest_first(adapters: Iterable[ifaddr.Adapter]) -> list[str]:
    """Returns the adapters' IPv4 addresses that other devices might reach, a home network's first."""
    doubts: dict[str, tuple[bool, bool, bool]] = {}
    for adapter in adapters:
        is_virtual = bool(_VIRTUAL_ADAPTER.search(adapter.nice_name))
        for address in [str(each.ip) for each in adapter.ips if each.is_IPv4]:
            if ip_address(address).is_loopback or ip_address(address).is_link_local:
                continue
            is_own_network = address.endswith(".1")  # such as this computer's hotspot
            is_unusual_at_home = not address.startswith("192.168.")
            doubts[address] = (is_virtual, is_own_network, is_unusual_at_home)
    return sorted(doubts, key=lambda address: (doubts[address], address))


def _url(address: str, port: int) -> str:
    if ":" in address:
        return f"http://[{address}]:{port}"
    return f"http://{address}:{port}"
