"""Scheduled payments, standing orders and requests, against `tacit serve`."""

import unittest
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import tacit
from support import Stub, answer, network


class Lists(unittest.TestCase):
    def setUp(self) -> None:
        self.alice = network().alice
        self.day = self.alice.scheduled().today + timedelta(days=10)

    def approve(self, name: str) -> None:
        network().run("--wallet", "alice", "approvals", "approve", name, "--yes")

    def test_a_tokens_dated_line_waits_for_the_owner_and_can_be_changed_and_cancelled(self) -> None:
        table = f"id,payee,amount,asset,date\nlater,carol,9000,EUR,{self.day}\n"
        started = self.alice.pay_file(tacit.PaymentFile(table.encode(), schedule=True))
        job = self.alice.wait_for_file_job(started.job)
        self.assertEqual((job.is_complete, job.paid, job.listed), (True, 0, 1))
        self.assertFalse(replace(job, error="a line is held up").is_complete)
        [line] = self.alice.list_details(job.lists[0]).payments
        self.assertEqual((line.status, line.due), ("waiting", self.day))

        self.approve(line.list)
        self.assertEqual(self.alice.scheduled(search="later").payments[0].status, "scheduled")
        self.assertEqual(self.alice.forecast()["EUR"].runs_out, self.day)
        self.assertIn('"later"', self.alice.approval_record().text)

        changed = self.alice.change_scheduled("later", amount=Decimal("9.01"))
        self.assertEqual(self.alice.lists().lists[0].list, changed.list)
        self.alice.reject_list(changed.list)
        [kept] = self.alice.scheduled(search="later").payments
        self.assertEqual((kept.amount, kept.status), (9000, "scheduled"))
        self.assertEqual(self.alice.cancel_scheduled("later")[0].status, "cancelled")

    def test_a_standing_order_is_made_once_and_changes_only_when_approved(self) -> None:
        terms = {"payee": "carol", "amount": 7, "asset": "EUR", "every": "week", "first": self.day}
        order = self.alice.add_standing_order(id="rent", **terms)
        self.assertEqual((order.status, order.next.due), ("waiting", self.day))
        self.assertEqual(self.alice.add_standing_order(id="rent", **terms), order)

        def amounts() -> list[Decimal]:
            return [
                it.next.amount for it in self.alice.standing_orders() if it.status == "approved"
            ]

        self.approve(order.next.list)
        changed = self.alice.change_standing_order("rent", amount=8)
        self.assertEqual(amounts(), [7])
        self.approve(changed.next.list)
        self.assertEqual(amounts(), [8])
        self.assertEqual(self.alice.cancel_standing_order("rent"), ())
        self.assertEqual(amounts(), [])

    def test_a_payment_that_waits_in_a_list_names_it(self) -> None:
        error = {"code": 4, "message": "it waits", "data": {"reason": "listed", "list": "list-7"}}
        with Stub(lambda _: answer(error=error)) as stub, self.assertRaises(tacit.Listed) as caught:
            tacit.Client(stub.url, token="x" * 64).pay(id="a", payee="bob", amount=1, asset="EUR")
        self.assertEqual((caught.exception.name, str(caught.exception)), ("list-7", "it waits"))


class Requests(unittest.TestCase):
    def test_a_request_is_checked_paid_once_and_matched(self) -> None:
        alice, bob = network().alice, network().bob
        link = bob.add_request(ref="asked-1", amount=Decimal("2.22"), asset="EUR").signed.link
        self.assertEqual([it.ref for it in bob.requests(status="open")], ["asked-1"])
        self.assertEqual(alice.inspect_request(link).payee, network().addresses["bob"])
        self.assertEqual([alice.pay_request(link).repeated for _ in range(2)], [False, True])

        paid = bob.request("asked-1")
        self.assertEqual((paid.status, paid.received, paid.signed), ("paid", Decimal("2.22"), None))
        bob.remove_request("asked-1")
        self.assertEqual(list(bob.requests()), [])
