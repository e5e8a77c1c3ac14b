"""Reads the environment variables. A bad value gives one line that names its variable."""

import math
import os
import re
from collections.abc import Callable
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

Value = TypeVar("Value")

_LOGIN = re.compile(r"(?P<scheme>[\w+]+://)(?P<user>[^:/]*):(?P<password>.*)@", re.DOTALL)
# An @ after this much of a well-formed URL is in an option's value, and doesn't end a password.
_UP_TO_OPTIONS = re.compile(r"[\w+]+://(?:[^/?#]*@)?[^:/?#@]*(?::\d+)?(?:/[^?@]*)?\?\w+=")
_REDIS_SOCKET_SCHEMES = ("unix", "redis+unix", "redis+socket", "socket")


class BadValue(ValueError):
    """Its message completes a sentence that starts with the variable's name."""


def read(name: str, parse: Callable[[str], Value], default: str = "") -> Value:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except BadValue as error:
        raise ImproperlyConfigured(f"{name} {error}") from None
    except (ValueError, ImproperlyConfigured):
        # A library's message may quote the value, and so a password.
        raise ImproperlyConfigured(
            f"{name} can't be read. docs/deployment.md shows the form that it takes."
        ) from None


def parse_switch(text: str) -> bool:
    if text.lower() in ("1", "true", "yes", "y", "on", "ok"):
        return True
    if text.lower() in ("", "0", "false", "no", "n", "off"):
        return False
    raise BadValue(f"is {text!r}. Use true or false.")


def parse_factor(text: str) -> float:
    try:
        factor = float(text)
    except ValueError:
        factor = math.nan
    if not 0 < factor < math.inf:
        raise BadValue(f"is {text!r}. Use a number above 0, such as 2.5.")
    return factor


def parse_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def parse_hosts(text: str) -> list[str]:
    hosts = parse_list(text)
    for host in hosts:
        if not re.fullmatch(r"\*|[\w.-]+|\[[\da-fA-F:.]+\]", host):
            raise BadValue(f"lists {host!r}. Give names with no scheme or port, between commas.")
    return hosts


def parse_networks(text: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item, strict=False) for item in parse_list(text)]
    except ValueError:
        raise BadValue(f"is {text!r}. List addresses or networks, such as 10.0.0.0/8.") from None


def parse_site_url(text: str) -> str:
    url = _split(text, "http", "https")
    if not url.hostname or url.query or url.fragment:
        raise BadValue("has to be an address such as https://learn.example.org.")
    return url.geturl().rstrip("/")


def parse_origins(text: str) -> list[str]:
    origins = [item.rstrip("/") for item in parse_list(text)]
    for origin in origins:
        if not re.fullmatch(r"null|file:|[\w+.-]+://[^/?#\s]+", origin):
            raise BadValue(f"lists {origin!r}. Give origins such as https://app.example.org.")
    return ["file://" if origin == "file:" else origin for origin in origins]


def parse_sender(text: str) -> str:
    try:
        if "\n" in text or not Address(addr_spec=parseaddr(text)[1]).domain:
            raise ValueError
    # The header parser has no one class of error for a malformed address.
    except Exception:
        raise BadValue("has to be an address such as Slopewise <learn@example.org>.") from None
    return text


def parse_database_url(text: str) -> dict[str, Any]:
    if not text:
        return {}
    text = _escape_login(text)
    engine = Env.DB_SCHEMES.get(text.partition("://")[0], "")
    if not engine.endswith((".postgresql", ".sqlite3")):
        raise BadValue("has to start with postgres:// or sqlite://.")
    if "," not in text:  # PostgreSQL takes a list of hosts, each with its port.
        _split(text)
    database: dict[str, Any] = Env.db_url_config(text)
    if database["NAME"] in ("", ":memory:"):
        raise BadValue("names no database. End it with one, as in postgres://HOST/slopewise.")
    return database


def parse_email_url(text: str) -> dict[str, Any]:
    url = _split(_escape_login(text), *Env.EMAIL_SCHEMES, shown="smtp, smtp+tls or smtp+ssl")
    mail: dict[str, Any] = Env.email_url_config(_escape_login(text))
    if url.scheme.startswith("smtp"):
        if not url.hostname:
            raise BadValue("names no mail server, as smtp+tls://mail.example.org:587 does.")
        mail["EMAIL_PORT"] = url.port or {"smtp": 25, "smtp+ssl": 465}.get(url.scheme, 587)
    return mail


def parse_redis_url(text: str) -> str:
    """Return the URL as the Redis client takes it."""
    if not text:
        return ""
    url = _split(
        _escape_login(text),
        *("redis", "rediss", *_REDIS_SOCKET_SCHEMES),
        shown="redis, rediss or unix",
    )
    options = dict(parse_qsl(url.query))
    scheme = "unix" if url.scheme in _REDIS_SOCKET_SCHEMES else url.scheme
    if scheme == "unix":
        if url.hostname or not url.path:
            raise BadValue("has to give the socket's whole path, as unix:///run/redis.sock does.")
        if "virtual_host" in options:
            options["db"] = options.pop("virtual_host")
    elif not re.fullmatch(r"/?\d*", url.path):
        raise BadValue("has to end in a database's number, as redis://127.0.0.1:6379/0 does.")
    if scheme == "rediss":
        # By default, Celery checks no certificate.
        demand = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        options["ssl_cert_reqs"] = demand
        options.setdefault("ssl_check_hostname", "false" if demand == "none" else "true")
    return _join(scheme, url, options)


def to_broker_url(redis_url: str) -> str:
    """Celery has its own spelling for a Unix socket."""
    url = urlsplit(redis_url)
    if url.scheme != "unix":
        return redis_url
    options = dict(parse_qsl(url.query))
    options["virtual_host"] = options.pop("db", "0")
    return _join("redis+socket", url, options)


def _join(scheme: str, url: SplitResult, options: dict[str, str]) -> str:
    return f"{scheme}://{url.netloc}{url.path}" + (f"?{urlencode(options)}" if options else "")


def _split(text: str, *schemes: str, shown: str = "") -> SplitResult:
    url = urlsplit(text)
    if schemes and url.scheme not in schemes:
        raise BadValue(f"has to start with {shown or ' or '.join(schemes)}, and then ://.")
    try:
        _ = url.port
    except ValueError:
        raise BadValue("has a port that isn't a number from 0 to 65535.") from None
    return url


def _escape_login(url: str) -> str:
    """Percent-encode a password that was pasted in as it is, with a /, ? or # in it."""
    options = _UP_TO_OPTIONS.match(url)
    login = _LOGIN.match(url, endpos=options.end() if options else len(url))
    if not login:
        return url
    user, password = (quote(login[name], safe="%") for name in ("user", "password"))
    return f"{login['scheme']}{user}:{password}@{url[login.end() :]}"
