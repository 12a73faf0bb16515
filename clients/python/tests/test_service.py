"""The client against `tacit serve`."""

import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from functools import cache

import tacit
from support import Stub, network


def pay(id: str, client: tacit.Client | None = None, **changes: object) -> tacit.Payment:
    order = {"payee": "bob", "amount": Decimal("1.25"), "asset": "EUR", "ref": id, **changes}
    return (client or network().alice).pay(id=id, **order)


def paid_under(ref: str) -> list[Decimal]:
    """What Bob has received, according to the command line."""
    history = network().run("--wallet", "bob", "history", "EUR")
    return [Decimal(it["amount"]) for it in history if it["ref"] == ref]


@cache
def first_payment() -> tacit.Payment:
    return pay("first", memo="Grüße", payer=network().addresses["alice"], direct=True)


class Paying(unittest.TestCase):
    def test_a_payment_has_exact_typed_fields(self) -> None:
        payment = first_payment()
        self.assertEqual(repr(payment.amount), "Decimal('1.25')")
        self.assertEqual((payment.id, payment.memo, payment.status), ("first", "Grüße", "settled"))
        self.assertEqual(payment.counterparty, network().addresses["bob"])
        self.assertLess(abs(datetime.now(timezone.utc) - payment.time), timedelta(hours=1))
        self.assertEqual(network().alice.payment("first"), payment)
        with self.assertRaises(FrozenInstanceError):
            payment.amount = Decimal(0)

    def test_an_id_is_paid_once(self) -> None:
        self.assertFalse(first_payment().repeated)
        self.assertTrue(pay("first", memo="Grüße").repeated)
        self.assertEqual(paid_under("first"), [Decimal("1.25")])

    def test_threads_share_a_client_and_the_balance_falls_by_the_exact_sum(self) -> None:
        before = network().alice.balances()["EUR"].total
        amounts = [Decimal("1E+1"), Decimal("0.1000"), 2]
        with ThreadPoolExecutor() as pool:
            payments = list(pool.map(lambda it: pay(f"exact-{it}", amount=it), amounts))
        self.assertEqual([str(it.amount) for it in payments], ["10.00", "0.10", "2.00"])
        self.assertEqual(before - network().alice.balances()["EUR"].total, Decimal("12.10"))

    def test_cancelling_a_paid_payment_says_that_it_is_paid(self) -> None:
        self.assertTrue(network().alice.cancel(first_payment().id).is_irrevocable)


class Reading(unittest.TestCase):
    def setUp(self) -> None:
        self.alice, self.payment = network().alice, first_payment()

    def test_history_goes_through_every_page(self) -> None:
        expected = [it["chain_id"] for it in network().run("--wallet", "alice", "history", "EUR")]
        self.assertGreater(len(expected), 1)
        self.assertEqual([it.chain_id for it in self.alice.history("EUR", page_size=1)], expected)
        self.assertEqual([it.id for it in self.alice.history("EUR", search="grüße")], ["first"])

    def test_events_go_on_from_a_cursor(self) -> None:
        events = self.alice.events().events
        self.assertIn(self.payment, [it.payment for it in events])
        self.assertEqual(self.alice.events(events[0].cursor).events[0], events[1])
        self.assertEqual(self.alice.events("now", wait_seconds=50).events, ())

    def test_a_statement_covers_its_period(self) -> None:
        day = self.payment.time.date()
        statement = self.alice.statement("EUR", "csv", first_day=day, last_day=day)
        self.assertEqual(statement.file_name, f"statement-EUR-{day}-{day}.csv")
        self.assertIn("first", statement.text)
        self.assertIn("camt.053", self.alice.statement("EUR", "camt.053").text)

    def test_the_command_line_accepts_a_receipt(self) -> None:
        receipt = self.alice.receipt("first")
        path = network().home / receipt.file_name
        path.write_text(receipt.text, "utf-8")
        self.assertEqual(network().run("receipt", "check", str(path))["amount"], "1.25")

    def test_any_method_can_be_called(self) -> None:
        self.assertEqual(self.alice.call("wallet_runs"), [])
        self.assertRaises(tacit.InvalidInput, self.alice.call, "wallet_nothing")

    def test_contacts_and_circles(self) -> None:
        network().run("contact", "add", "Books", network().addresses["auditor"])
        network().run("--wallet", "alice", "circle", "create", "ring", "EUR", "bob", "carol")
        [contact], [circle] = self.alice.call("wallet_contacts"), self.alice.call("wallet_circles")
        self.assertEqual(self.alice.contacts()[0].key, tacit.PinnedKey(**contact["key"]))
        self.assertEqual(self.alice.circles()[0].members, tuple(circle["members"]))


class Errors(unittest.TestCase):
    def test_a_damaged_file_is_a_fault(self) -> None:
        path = network().home / "contacts.json"
        if path.exists():
            self.addCleanup(path.write_bytes, path.read_bytes())
        else:
            self.addCleanup(path.unlink)
        path.write_text("{")
        self.assertRaises(tacit.Fault, network().alice.contacts)

    def test_bad_input(self) -> None:
        first_payment()
        with self.assertRaisesRegex(tacit.InvalidInput, "already used"):
            pay("first", amount=2)
        with self.assertRaisesRegex(tacit.InvalidInput, "decimal"):
            pay("too-fine", amount=Decimal("0.001"))
        with self.assertRaisesRegex(tacit.InvalidInput, "memo"):
            pay("too-long", memo="x" * 66_000)
        self.assertRaises(tacit.InvalidInput, network().alice.payment, "no-such-id")

    def test_a_payment_needs_an_id(self) -> None:
        self.assertRaises(TypeError, network().alice.pay, payee="bob", amount=1, asset="EUR")
        self.assertRaises(tacit.InvalidInput, pay, "")
        self.assertRaises(tacit.InvalidInput, pay, None)

    def test_too_little_money_is_refused(self) -> None:
        self.assertRaises(tacit.Refused, pay, "too-much", amount=2000)

    def test_another_payer(self) -> None:
        self.assertRaises(tacit.WrongPayer, pay, "other", payer=network().addresses["carol"])

    def test_cancelling_what_was_never_sent(self) -> None:
        self.assertRaises(tacit.NeverSent, network().alice.cancel, "never-sent")

    def test_a_read_only_token_cannot_pay_and_a_revoked_one_cannot_read(self) -> None:
        reader = tacit.Client(network().url, token=network().add_token("alice", "reader"))
        self.assertIn("EUR", reader.balances())
        self.assertRaises(tacit.Forbidden, pay, "read-only", reader)
        network().run("--wallet", "alice", "token", "remove", "reader")
        self.assertRaises(tacit.Unauthorized, reader.balances)


class UnknownOutcomes(unittest.TestCase):
    def assert_unknown(self, id: str, client: tacit.Client) -> None:
        with self.assertRaisesRegex(tacit.OutcomeUnknown, "safe to repeat .* same ID") as caught:
            pay(id, client)
        self.assertIs(type(caught.exception), tacit.OutcomeUnknown)

    def assert_a_repeat_pays_once(self, id: str) -> None:
        self.assertEqual(pay(id).status, "settled")
        self.assertEqual(paid_under(id), [Decimal("1.25")])

    def test_the_connection_drops_after_the_payment(self) -> None:
        def relay_and_hang_up(call: dict) -> bytes:
            network().alice.call(call["method"], call["params"])
            return b""

        network()
        with Stub(relay_and_hang_up) as relay:
            self.assert_unknown("dropped", tacit.Client(relay.url, token="unused"))
        self.assertEqual(paid_under("dropped"), [Decimal("1.25")])
        self.assert_a_repeat_pays_once("dropped")

    def test_the_client_or_the_service_stops_waiting(self) -> None:
        url, token = network().url, network().token
        with network().serve("alice", "--timeout", "2") as hasty, network().without_settlement():
            self.assert_unknown("late", tacit.Client(url, token=token, timeout=0.2))
            self.assert_unknown("late", tacit.Client(hasty, token=token))
        self.assert_a_repeat_pays_once("late")
