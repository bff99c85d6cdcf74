"""The host's package indexes and proxies, as a container is told of them."""

import configparser
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pipelines.text import decode

HOST = "host.docker.internal"
"""A container's name for the host's loopback."""
LOOPBACK = re.compile(r"(?:^|(?<=//)|(?<=@))(?:localhost|127(?:\.\d+){3}|\[::1\])(?=[:/]|$)")
LOGIN = re.compile(r"(?<=//)[^/]*@")
PROXIES = ("http_proxy", "https_proxy")


@dataclass(frozen=True)
class Indexes:
    pip: tuple[str, ...] = ()
    """The main index, if one is set."""
    extra: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    npm: tuple[str, ...] = ()
    http_proxy: tuple[str, ...] = ()
    https_proxy: tuple[str, ...] = ()
    no_proxy: str = ""

    @property
    def urls(self) -> tuple[str, ...]:
        return (*self.pip, *self.extra, *self.links, *self.npm, *self.http_proxy, *self.https_proxy)

    @property
    def passwords(self) -> tuple[str, ...]:
        """A user name that stands alone is a token."""
        found = (parts.password or parts.username for parts in map(urlsplit, self.urls))
        return tuple({form for secret in found if secret for form in (secret, unquote(secret))})

    def variables(self, *, trusted: bool) -> dict[str, str]:
        def inside(urls: tuple[str, ...]) -> str:
            return " ".join(from_inside(url if trusted else LOGIN.sub("", url)) for url in urls)

        plain = (url for url in (*self.pip, *self.extra, *self.links) if url.startswith("http:"))
        insecure = " ".join(urlsplit(from_inside(url)).netloc.rpartition("@")[2] for url in plain)
        found = {
            "PIP_INDEX_URL": inside(self.pip),
            "PIP_EXTRA_INDEX_URL": inside(self.extra),
            "PIP_FIND_LINKS": inside(self.links),
            "PIP_TRUSTED_HOST": insecure,
            "UV_DEFAULT_INDEX": inside(self.pip),
            "UV_INDEX": inside(self.extra),
            "npm_config_registry": inside(self.npm),
        }
        proxies = {"http_proxy": inside(self.http_proxy), "https_proxy": inside(self.https_proxy)}
        if any(proxies.values()):
            proxies["no_proxy"] = f"localhost,127.0.0.1,::1,0.0.0.0,{HOST},{self.no_proxy}".rstrip(",")
        found |= proxies | {name.upper(): value for name, value in proxies.items()}
        return {name: value for name, value in found.items() if value}


def from_inside(address: str) -> str:
    return LOOPBACK.sub(HOST, address)


def read(environ: Mapping[str, str]) -> Indexes:
    """Folders that the settings name are left out, as a container cannot see them."""
    lower = {name.lower(): value for name, value in environ.items() if value}
    home = Path(environ.get("HOME", "/"))
    pip = _pip_files(environ, home) | {name[4:]: value for name, value in lower.items() if name.startswith("pip_")}
    uv = lower.get("uv_default_index") or lower.get("uv_index_url")
    http, https = (lower.get(name, "") for name in PROXIES)
    return Indexes(
        pip=_web(lower.get("pip_index_url") or uv or pip.get("index_url") or _uv_file(environ, home))[:1],
        extra=_web(f"{pip.get('extra_index_url', '')} {lower.get('uv_index', '')}"),
        links=_web(pip.get("find_links", "")),
        npm=_web(lower.get("npm_config_registry") or _npm_file(home))[:1],
        http_proxy=_web(http if "//" in http or not http else f"http://{http}"),
        https_proxy=_web(https if "//" in https or not https else f"http://{https}"),
        no_proxy=lower.get("no_proxy", ""),
    )


def _web(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"https?://[^\s\"']+", text))


def _texts(*files: Path) -> Iterator[str]:
    for file in files:
        with suppress(OSError):
            yield decode(file.read_bytes())


def _settings_folder(environ: Mapping[str, str], home: Path) -> Path:
    return Path(environ.get("XDG_CONFIG_HOME") or home / ".config")


def _pip_files(environ: Mapping[str, str], home: Path) -> dict[str, str]:
    """In pip's own order, in which a later file wins."""
    folders = [Path("/etc/xdg/pip"), Path("/etc"), home / ".pip", home / "Library/Application Support/pip"]
    files = [Path(folder, "pip.conf") for folder in (*folders, _settings_folder(environ, home) / "pip")]
    parser = configparser.RawConfigParser(strict=False)
    for text in _texts(*files, Path(environ.get("PIP_CONFIG_FILE", ""))):
        with suppress(configparser.Error):
            parser.read_string(text)
    sections = (parser[name] for name in ("global", "install") if name in parser)
    return {name.replace("-", "_"): value for section in sections for name, value in section.items()}


def _uv_file(environ: Mapping[str, str], home: Path) -> str:
    for text in _texts(_settings_folder(environ, home) / "uv/uv.toml", Path("/etc/uv/uv.toml")):
        with suppress(tomllib.TOMLDecodeError):
            settings = tomllib.loads(text)
            default = (index.get("url") for index in settings.get("index", ()) if index.get("default"))
            if url := next(default, settings.get("index-url")):
                return str(url)
    return ""


def _npm_file(home: Path) -> str:
    return " ".join(url for text in _texts(home / ".npmrc") for url in re.findall(r"(?m)^\s*registry\s*=(.*)", text))
