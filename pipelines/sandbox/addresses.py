"""Which addresses are private, and fetching a page without touching them."""

import ipaddress
import socket
import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx
import psutil

from models.errors import BadInput, NoVerdict, OverLimit, Unreachable
from pipelines.masking import mask_url_passwords

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
PRIVATE = (
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
    *("192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"),
    "168.63.129.16/32",  # Azure's host agent
    *("::/3", "4000::/2", "8000::/1"),  # all but global unicast
    *("2001::/32", "2002::/16"),  # tunnels, which can wrap a private IPv4 address
)
MAX_BYTES = 5 * 2**20
MAX_REDIRECTS = 10
SECONDS = 60


@dataclass(frozen=True)
class Allowed:
    network: Network
    port: int | None = None


@dataclass(frozen=True)
class Fetched:
    url: str
    status: int
    content_type: str
    body: bytes


def closed_networks() -> list[Network]:
    """The private ranges, and the networks that this machine is on, which may be public ones."""
    found = list(PRIVATE)
    for address in (address for addresses in psutil.net_if_addrs().values() for address in addresses):
        if address.family in (socket.AF_INET, socket.AF_INET6):
            mask = ipaddress.ip_address(address.netmask) if address.netmask else None
            found.append(address.address.partition("%")[0] + (f"/{int(mask).bit_count()}" if mask else ""))
    return [ipaddress.ip_network(network, strict=False) for network in found]


def resolve(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(entry[4][0]).partition("%")[0] for entry in found))


def allowed(entry: str) -> list[Allowed]:
    """What one `--allow-host` admits: a name, an address or a range, a URL, or `host:port`."""
    with suppress(ValueError):
        return [Allowed(ipaddress.ip_network(entry, strict=False))]
    try:
        parts = urlsplit(entry if "//" in entry else f"//{entry}")
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
        if not parts.hostname or " " in parts.hostname or (parts.path and not parts.scheme):
            raise ValueError(entry)
    except ValueError:
        shown = mask_url_passwords(entry)
        raise BadInput(f"{shown!r} is not a host; give a name, an address, host:port or a range.") from None
    return [Allowed(ipaddress.ip_network(address), port) for address in resolve(parts.hostname)]


def fetch(url: str, *, named: bool, allow_hosts: Sequence[str] = (), max_bytes: int = MAX_BYTES) -> Fetched:
    """`named` says that the user gave this address, who may name any host."""
    shown, deadline = mask_url_passwords(url), time.monotonic() + SECONDS
    # Connections are not reused, because two names that share an address each need their own certificate check.
    limits = httpx.Limits(max_keepalive_connections=0)
    try:
        # A proxy would look the name up again, so only a named page goes through one.
        with httpx.Client(trust_env=named, verify=ssl.create_default_context(), timeout=30, limits=limits) as client:
            address = httpx.URL(url)
            for _ in range(MAX_REDIRECTS + 1):
                response = _get(client, address, [address.host] if named else _public(address, allow_hosts))
                if not response.has_redirect_location:
                    body = _body(response, shown, max_bytes, deadline)
                    return Fetched(str(address), response.status_code, response.headers.get("Content-Type", ""), body)
                response.close()
                address = address.join(response.headers["Location"])
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise NoVerdict(f"{shown} does not lead to a web address.") from None
    except httpx.HTTPError as error:
        raise Unreachable(f"Cannot fetch {shown}: {str(error).rstrip('.') or type(error).__name__}.") from error
    raise NoVerdict(f"{shown} redirects more than {MAX_REDIRECTS} times.")


def _public(url: httpx.URL, allow_hosts: Sequence[str]) -> list[str]:
    if url.scheme not in ("http", "https"):
        raise httpx.UnsupportedProtocol(url.scheme)
    if not (found := resolve(url.raw_host.decode())):
        raise Unreachable(f"Cannot find the host {url.host}.")
    port = url.port or (443 if url.scheme == "https" else 80)
    admitted = [rule.network for entry in allow_hosts for rule in allowed(entry) if rule.port in (None, port)]
    closed = closed_networks()
    for address in map(ipaddress.ip_address, found):
        if any(address in network for network in closed) and not any(address in network for network in admitted):
            raise NoVerdict(f"{url.host} is a private address, which FirstRun fetches only for a page that you name.")
    return found


def _get(client: httpx.Client, url: httpx.URL, hosts: list[str]) -> httpx.Response:
    """Connect to an address that was checked, so that a second look-up cannot give another."""
    request = client.build_request(
        "GET",
        url.copy_with(host=hosts[0]),
        headers={"Host": url.netloc.decode(), "User-Agent": "firstrun"},
        extensions={"sni_hostname": url.raw_host.decode()},
    )
    try:
        return client.send(request, stream=True)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if len(hosts) == 1:
            raise
        return _get(client, url, hosts[1:3])


def _body(response: httpx.Response, shown: str, max_bytes: int, deadline: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise OverLimit(f"{shown} is larger than the limit of {max_bytes:,} bytes.")
        if time.monotonic() > deadline:
            raise Unreachable(f"{shown} took more than {SECONDS} seconds to arrive.")
    return bytes(body)
