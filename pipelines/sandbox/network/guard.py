"""The nftables rules in a container's own network namespace. Nothing in the container may change them."""

import ipaddress
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from models.sandbox import Completed
from pipelines.sandbox.addresses import Allowed, Network
from pipelines.sandbox.network.indexes import HOST
from pipelines.sandbox.network.link import Link

NAME_FILES = ("etc/resolv.conf", "etc/hosts")


def rules(closed: Iterable[Network], allowed: Iterable[Allowed], host_ports: Iterable[int | None], names: str) -> str:
    """`names` is the text of the container's `NAME_FILES`."""
    servers = re.findall(r"(?m)^\s*nameserver\s+([0-9a-fA-F.:]+)", names)
    hosts = re.findall(rf"(?m)^([0-9a-fA-F.:]+)\s.*\b{re.escape(HOST)}\b", names)
    admitted = [*allowed, *(Allowed(ipaddress.ip_network(server), 53) for server in servers)]
    admitted += [Allowed(ipaddress.ip_network(host), port) for host in hosts for port in host_ports]
    lines = [
        "oifname lo accept",
        "icmpv6 type { nd-router-solicit, nd-neighbor-solicit, nd-neighbor-advert } accept",
        *(f"{_to(rule.network)}{_port(rule.port)} accept" for rule in admitted),
        *(f"{_to(network)} reject with icmpx type admin-prohibited" for network in closed),
    ]
    body = "\n".join(dict.fromkeys(lines))
    return f"table inet firstrun {{\nchain output {{\ntype filter hook output priority 0\n{body}\n}}\n}}\n"


def _to(network: Network) -> str:
    return f"{'ip' if network.version == 4 else 'ip6'} daddr {network}"


def _port(port: int | None) -> str:
    return f" meta l4proto {{ tcp, udp }} th dport {port}" if port else ""


def enterable(link: Link, pid: int) -> bool:
    """Whether this process can set the rules itself, which is quicker than a helper container."""
    mine = os.geteuid() == 0 or Path(f"/proc/{pid}").stat().st_uid == os.geteuid()
    return bool(mine and link.program("nsenter") and link.program("nft"))


def names_of(pid: int) -> str:
    return "\n".join(Path(f"/proc/{pid}/root", name).read_text() for name in NAME_FILES)


def nft(link: Link, pid: int, arguments: Sequence[str]) -> Completed:
    rootless = ["--user", "--preserve-credentials"] if os.geteuid() else []
    done = subprocess.run(
        ["nsenter", f"--target={pid}", *rootless, "--net", "nft", *arguments],
        env={"PATH": link.path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return Completed(exit_code=done.returncode, output=done.stdout + done.stderr)
