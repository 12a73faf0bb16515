"""Checking webhooks: one that `tacit serve` sends, and ones that must be refused."""

import threading
import unittest
from datetime import datetime, timezone
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue
from unittest import mock

import tacit
from support import network

# The specification's own library made this signature.
SECRET = "whsec_BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc="
TIME = 1_800_000_000
BODY = b'{"type":"later.kind"}'
HEADERS = {
    "Webhook-Id": "msg_1",
    "Webhook-Timestamp": str(TIME),
    "Webhook-Signature": "v1a,other v1,yxn3dDdidqDuFXJM71iccp+dfE8tUtQQ5n/ntX9T89c=",
}


def verify(now: int = TIME, body: bytes = BODY, **changes: str) -> tacit.WebhookMessage:
    headers = HEADERS | {f"Webhook-{name.title()}": value for name, value in changes.items()}
    with mock.patch("time.time", return_value=now):
        return tacit.verify_webhook(SECRET, headers, body)


class Signatures(unittest.TestCase):
    def test_a_genuine_message_passes(self) -> None:
        expected = tacit.WebhookMessage("msg_1", "later.kind", None, None)
        self.assertEqual(verify(TIME + 300), expected)

    def test_any_change_or_delay_is_refused(self) -> None:
        for change, cause in [
            ({"body": BODY + b" "}, "signature is not"),
            ({"id": "msg_2"}, "signature is not"),
            ({"timestamp": str(TIME + 1)}, "signature is not"),
            ({"timestamp": "soon"}, "malformed"),
            ({"signature": ""}, "missing"),
            ({"signature": "v1,é"}, "malformed"),
            ({"now": TIME + 301}, "replay"),
            ({"now": TIME - 301}, "replay"),
        ]:
            with self.subTest(change), self.assertRaisesRegex(tacit.BadWebhook, cause):
                verify(**change)

    def test_an_empty_secret_is_no_key(self) -> None:
        with self.assertRaises(ValueError):
            tacit.verify_webhook("", HEADERS, BODY)


class Delivery(unittest.TestCase):
    def test_a_wallet_is_told_of_a_payment_and_of_a_late_one(self) -> None:
        requests = Queue()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                requests.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response_only(204)
                self.end_headers()

        server = HTTPServer(("127.0.0.1", 0), Handler)
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        secret = network().run("--wallet", "bob", "webhook", "add", "erp", url)["secret"]
        self.addCleanup(network().run, "--wallet", "bob", "webhook", "remove", "erp")

        network().alice.pay(id="told", payee="bob", amount=Decimal("0.07"), asset="EUR", ref="told")
        while True:
            message = tacit.verify_webhook(secret, *requests.get(timeout=120))
            if message.type == "payment.settled" and message.payment.ref == "told":
                break
        self.assertEqual((message.payment.direction, str(message.payment.amount)), ("in", "0.07"))

        today = datetime.now(timezone.utc).date()
        order = f"--wallet bob standing-order add alice 9000000 EUR --every week --from {today}"
        network().run(*order.split(), "--id", "dear")
        self.addCleanup(network().run, "--wallet", "bob", "standing-order", "cancel", "dear")
        while not message.scheduled:
            message = tacit.verify_webhook(secret, *requests.get(timeout=120))
        self.assertEqual((message.type, message.payment), ("scheduled.late", None))
        self.assertEqual(message.scheduled.standing_order, "dear")
