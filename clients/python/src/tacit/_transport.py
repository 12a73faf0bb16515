"""JSON-RPC over HTTP. Only this module holds the token.

It uses `http.client`, which neither follows redirects nor reads proxies from the environment, so
the token goes only to the host that the URL names.
"""

import json
import re
import ssl
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from urllib.parse import urlsplit

from ._errors import BY_CODE, BY_HTTP_STATUS, BadAnswer, Listed, OutcomeUnknown, UnknownPayment

_PRINTABLE = re.compile(r"[!-~]+")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Transport:
    """Opens a connection for each call, so that threads can share it."""

    def __init__(self, url: str, token: str, tls: ssl.SSLContext | None) -> None:
        # No message quotes an argument, since the caller may have put the token in either.
        parts = urlsplit(url)
        is_http = parts.scheme in ("http", "https") and _PRINTABLE.fullmatch(url)
        if not is_http or not parts.hostname:
            raise ValueError("the URL must have the form http://HOST:PORT or https://HOST")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("the URL must not have a user, a password, a query or a fragment")
        if parts.scheme == "http" and not _is_loopback(parts.hostname):
            raise ValueError("http:// would send the token in clear text; use https:// or loopback")
        if parts.scheme == "http" and tls:
            raise ValueError("`tls` needs an https:// URL")
        if not _PRINTABLE.fullmatch(token.strip()):
            raise ValueError("the token is empty, or has a character that no token has")
        self._token = token.strip()
        self._tls = (tls or ssl.create_default_context()) if parts.scheme == "https" else None
        self._host, self._path = parts.hostname, parts.path or "/"
        self._port = parts.port if parts.port is not None else 443 if self._tls else 80

    def call(self, method: str, params: Mapping[str, object], timeout: float) -> object:
        """Returns the method's result. A parameter that is None is left out."""
        given = {name: value for name, value in params.items() if value is not None}
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": given}
        status, body = self._post(json.dumps(request).encode(), timeout)
        if status in BY_HTTP_STATUS:
            error, cause = BY_HTTP_STATUS[status]
            raise error(cause)
        if status != 200:
            raise BadAnswer(f"the answer has HTTP status {status}")
        try:
            answer = json.loads(body)
        except ValueError:
            answer = None
        match answer:
            case {"error": {"code": int(code), "message": str(message), **rest}}:
                message = message.replace(self._token, "[token]")
                match rest.get("data"):
                    case {"reason": "unknown_payment"}:
                        raise UnknownPayment(message)
                    case {"reason": "listed", "list": str(name)}:
                        raise Listed(message, name)
                if code in BY_CODE:
                    raise BY_CODE[code](message)
                raise BadAnswer(f"error {code}: {message}")
            case {"id": 1, "result": result}:
                return result
        raise BadAnswer("the answer is not JSON-RPC")

    def _connection(self, timeout: float) -> HTTPConnection:
        if self._tls:
            return HTTPSConnection(self._host, self._port, timeout=timeout, context=self._tls)
        return HTTPConnection(self._host, self._port, timeout=timeout)

    def _post(self, body: bytes, timeout: float) -> tuple[int, bytes]:
        try:
            with closing(self._connection(timeout)) as connection:
                connection.request("POST", self._path, body, self._headers())
                with connection.getresponse() as response:
                    return response.status, response.read()
        except OSError as error:
            cause = str(error)
        except HTTPException as error:
            # Its message quotes the peer, which may have echoed the request.
            cause = type(error).__name__
        # Raised out here, so that it keeps no link to the frames that held the headers.
        raise OutcomeUnknown(f"no answer came from the service ({cause})")

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
