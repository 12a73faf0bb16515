"""The client against a stub, for answers that a sound service on a new network never gives."""

import os
import pickle
import ssl
import subprocess
import tempfile
import traceback
import unittest
from datetime import datetime, timezone
from decimal import Decimal, localcontext
from unittest import mock

import tacit
from support import Stub, answer, http

TOKEN = "5ec2e7" * 10
PAYMENT = {
    **dict.fromkeys(["id", "chain_id", "counterparty", "asset", "ref", "memo"], "x"),
    **dict.fromkeys(["memo_unreadable", "repeated", "forced", "swap", "flagged"], False),
    **dict.fromkeys(["counterparty_name", "block", "circle", "cycle"]),
    **dict.fromkeys(["return_of", "returned_by", "matches_run"]),
    "kind": "transfer",
    "direction": "out",
    "amount": "1.00",
    "status": "paid",
    "time": "2027-01-02T03:04:05Z",
}


def pay(stub: Stub, amount: object = 1, **options: object) -> tacit.Payment:
    client = tacit.Client(stub.url, token=TOKEN, **options)
    return client.pay(id="x", payee="x", amount=amount, asset="x")


def paying_stub(tls: ssl.SSLContext | None = None) -> Stub:
    return Stub(lambda _: answer(result=PAYMENT), tls)


def error(code: int) -> bytes:
    return answer(error={"code": code, "message": f"Bearer {TOKEN}"})


class Amounts(unittest.TestCase):
    def test_an_amount_is_sent_in_plain_digits_whatever_the_context(self) -> None:
        largest = "184467440737095516.15"
        cases = {"1E+3": "1000", "1E-8": "0.00000001", "10.500": "10.5", largest: largest}
        with paying_stub() as stub, localcontext() as context:
            context.prec = 2
            for amount in cases:
                pay(stub, Decimal(amount))
        self.assertEqual([it["params"]["amount"] for it in stub.calls], list(cases.values()))

    def test_what_is_no_amount_is_not_sent(self) -> None:
        with paying_stub() as stub:
            for amount in [1.5, 1.0, True, "1", None]:
                self.assertRaises(TypeError, pay, stub, amount)
            for amount in ["NaN", "sNaN", "Infinity", "-1", "0", "1E+999999999", "1E-999999999"]:
                self.assertRaises(tacit.InvalidInput, pay, stub, Decimal(amount))
        self.assertEqual(stub.calls, [])


class Answers(unittest.TestCase):
    def test_new_fields_and_kinds_are_tolerated(self) -> None:
        with Stub(lambda _: answer(result={**PAYMENT, "kind": "new", "fee": "1"})) as stub:
            self.assertEqual(pay(stub).kind, "new")

    def test_a_missing_or_malformed_field_is_named(self) -> None:
        cases = [(name, {k: v for k, v in PAYMENT.items() if k != name}) for name in PAYMENT]
        changes = [("amount", 1.5), ("amount", "NaN"), ("block", True), ("id", None)]
        changes += [("time", "soon"), ("time", "2027-01-02T03:04:05")]
        cases += [(name, {**PAYMENT, name: value}) for name, value in changes]
        with Stub(lambda _: answer(result=cases[len(stub.calls) - 1][1])) as stub:
            for name, _ in cases:
                self.assertRaisesRegex(tacit.BadAnswer, rf"result\.{name}\b", pay, stub)

    def test_each_failure_has_its_error_which_never_shows_the_token(self) -> None:
        cases = [
            (error(7), tacit.CannotTell),
            (error(99), tacit.BadAnswer),
            (error(-32603), tacit.BadAnswer),
            (http(403, TOKEN), tacit.Forbidden),
            (http(429), tacit.Busy),
            (http(504, TOKEN), tacit.BadAnswer),
            (http(200, f"<p>{TOKEN}"), tacit.BadAnswer),
            (http(200, "[]"), tacit.BadAnswer),
            (answer(result=PAYMENT)[:-1], tacit.OutcomeUnknown),
            (f"Bearer {TOKEN}\r\n".encode(), tacit.OutcomeUnknown),
        ]
        for response, expected in cases:
            with self.subTest(response), Stub(lambda _, it=response: it) as stub:
                with self.assertRaises(tacit.TacitError) as caught:
                    pay(stub)
                failure = caught.exception
                self.assertIs(type(failure), expected)
                self.assertNotIn(TOKEN, "".join(traceback.format_exception(failure)))
                self.assertIsNone(failure.__context__)
                self.assertEqual(str(pickle.loads(pickle.dumps(failure))), str(failure))
        self.assertTrue(issubclass(tacit.BadAnswer, tacit.OutcomeUnknown))

    def test_history_is_lazy_passes_empty_pages_and_reports_a_gap(self) -> None:
        pages = {None: ([PAYMENT], "a"), "a": ([], "b"), "b": ([PAYMENT], None)}

        def page(call: dict) -> bytes:
            payments, next = pages[call["params"].get("before")]
            gap = {"missing_until": "2026-12-31T00:00:00Z"}
            return answer(result={"payments": payments, "next": next, **gap})

        with Stub(page) as stub:
            history = tacit.Client(stub.url, token=TOKEN).history("EUR")
            self.assertEqual((next(history).id, len(stub.calls)), ("x", 1))
            self.assertEqual((next(history).id, len(stub.calls)), ("x", 3))
            with self.assertRaises(tacit.IncompleteHistory) as gap:
                next(history)
        self.assertEqual(gap.exception.missing_until, datetime(2026, 12, 31, tzinfo=timezone.utc))


class Token(unittest.TestCase):
    def test_it_is_not_in_a_repr_or_in_the_error_for_a_bad_argument(self) -> None:
        with paying_stub() as stub:
            client = tacit.Client(stub.url, token=f"{TOKEN}\n")
            self.assertNotIn(TOKEN, f"{client!r} {vars(client)}")
            for url, token in [
                (stub.url, f"{TOKEN}\r\nX: y"),
                (stub.url, ""),
                (TOKEN, stub.url),
                (f"{stub.url}/?token={TOKEN}", TOKEN),
                (stub.url.replace("//", f"//erp:{TOKEN}@"), TOKEN),
            ]:
                with self.assertRaises(ValueError) as caught:
                    tacit.Client(url, token=token)
                self.assertNotIn(TOKEN, str(caught.exception))

    def test_it_follows_no_redirect(self) -> None:
        for status in [302, 307]:
            with paying_stub() as other:
                redirect = http(status, header=f"Location: {other.url}")
                with Stub(lambda _, it=redirect: it) as stub:
                    self.assertRaisesRegex(tacit.BadAnswer, str(status), pay, stub)
            self.assertEqual(other.calls, [])

    def test_it_goes_through_no_proxy(self) -> None:
        with paying_stub() as proxy, paying_stub() as stub:
            names = ["http_proxy", "HTTP_PROXY", "all_proxy"]
            with mock.patch.dict(os.environ, dict.fromkeys(names, proxy.url), clear=True):
                pay(stub)
        self.assertEqual((len(stub.calls), len(proxy.calls)), (1, 0))

    def test_it_goes_in_clear_text_only_to_loopback(self) -> None:
        # A client connects only when it is called. These hosts still all stand for the stub.
        with paying_stub() as stub:
            for host in ["0.0.0.0", "127.1"]:
                with self.assertRaisesRegex(ValueError, "clear text"):
                    tacit.Client(f"http://{host}:{stub.server_port}", token=TOKEN)
            client = tacit.Client(f"http://localhost:{stub.server_port}", token=TOKEN)
            self.assertEqual(client.payment("x").id, "x")

    def test_it_goes_over_tls_only_to_a_trusted_certificate(self) -> None:
        server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.TemporaryDirectory() as folder:
            command = (
                "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
                " -subj /CN=stub -addext subjectAltName=IP:127.0.0.1"
            )
            subprocess.run(command.split(), cwd=folder, capture_output=True, check=True)
            server.load_cert_chain(f"{folder}/certificate.pem", f"{folder}/key.pem")
            trusting = ssl.create_default_context(cafile=f"{folder}/certificate.pem")
        with paying_stub(server) as stub:
            self.assertRaisesRegex(tacit.OutcomeUnknown, "CERTIFICATE_VERIFY_FAILED", pay, stub)
            self.assertEqual(stub.calls, [])
            self.assertTrue(pay(stub, tls=trusting).is_irrevocable)
