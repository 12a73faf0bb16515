"""The development network that all tests share, and a stub for the answers that it cannot give."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from ssl import SSLContext

import tacit

TOP = Path(__file__).resolve().parents[3]
PROGRAM = os.environ.get("TACIT_BIN", str(TOP / "target/release/tacit"))
# A developer's own wallet, node or passphrase must not reach the tests.
PERSONAL = {"TACIT_HOME", "TACIT_WALLET", "TACIT_NODE", "TACIT_PASSPHRASE", "TACIT_TOKEN"}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in PERSONAL}


class Network:
    """Alice has money, and she and Bob each run a service."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="tacit-python-"))
        cleanup.callback(shutil.rmtree, self.home)
        cleanup.callback(self.run, "devnet", "down")
        started = self.run("devnet", "up", "--executors", "1", "--backend", "cpu")
        self.executor_pid = started["executors"][0]["pid"]
        self.addresses = {it["name"]: it["address"] for it in self.run("wallet", "list")}
        self.run("--wallet", "issuer", "issue", "alice", "1000", "EUR")
        self.token = self.add_token("alice", "erp", "--daily-limit", "5000", "EUR")
        self.url = cleanup.enter_context(self.serve("alice"))
        self.alice = tacit.Client(self.url, token=self.token)
        bobs_token = self.add_token("bob", "erp", "--daily-limit", "5000", "EUR")
        self.bob = tacit.Client(cleanup.enter_context(self.serve("bob")), token=bobs_token)

    def _command(self, *words: str) -> list[str]:
        return [PROGRAM, "--home", str(self.home), "--json", *words]

    def run(self, *words: str) -> dict | list:
        """Runs the command line, and returns its JSON."""
        done = subprocess.run(
            self._command(*words), env=ENVIRONMENT, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise AssertionError(f"tacit {' '.join(words)}: {done.stdout}{done.stderr}")
        return json.loads(done.stdout)

    def add_token(self, wallet: str, *words: str) -> str:
        return self.run("--wallet", wallet, "token", "add", *words)["token"]

    @contextmanager
    def serve(self, wallet: str, *options: str) -> Iterator[str]:
        """Runs a service, and gives its URL."""
        command = self._command("--wallet", wallet, "serve", "--listen", "127.0.0.1:0", *options)
        with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as service:
            try:
                started = json.loads(service.stdout.readline())
                assert "url" in started, started
                yield started["url"]
            finally:
                service.kill()

    @contextmanager
    def without_settlement(self) -> Iterator[None]:
        os.kill(self.executor_pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.executor_pid, signal.SIGCONT)


@cache
def _start() -> Network | Exception:
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    # The network's processes are not this one's children, so they would outlive it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return Network(cleanup)
    except (AssertionError, OSError, ValueError) as error:
        return error


def network() -> Network:
    """Starts the network on first use. If that failed, every test that needs it fails at once."""
    started = _start()
    if isinstance(started, Exception):
        raise started
    return started


def run_example(url: str, token: str, invoices: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, TOP / "examples/python/pay_and_reconcile.py", url, invoices]
    source = str(Path(tacit.__file__).parents[1])
    environment = {**ENVIRONMENT, "TACIT_TOKEN": token, "PYTHONPATH": source}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def http(status: int, body: str = "", header: str = "Server: stub") -> bytes:
    head = f"HTTP/1.1 {status} Stub\r\n{header}\r\nContent-Length: {len(body.encode())}"
    return f"{head}\r\n\r\n{body}".encode()


def answer(**fields: object) -> bytes:
    return http(200, json.dumps({"jsonrpc": "2.0", "id": 1, **fields}))


class Stub(HTTPServer):
    """A server on loopback. It records each call, and sends the bytes that `respond` gives."""

    def __init__(self, respond: Callable[[dict], bytes], tls: SSLContext | None = None) -> None:
        calls = self.calls = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                calls.append(json.loads(body or "{}"))
                self.wfile.write(respond(calls[-1]))

            do_GET = do_POST

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
