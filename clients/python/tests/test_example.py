"""The example `pay_and_reconcile.py`, run as a user runs it."""

import unittest
from decimal import Decimal

from support import TOP, Stub, answer, network, run_example

INVOICES = TOP / "examples/python/invoices.csv"
HEADING = "id,ref,payee,amount,asset,approved\n"
FIRST_RUN = """\
bob-1001: paid now
carol-77-first: paid now
INV-1001 from bob: paid, 12.50 of 12.50 EUR
INV-77 from carol: part paid, 20.00 of 50.00 EUR
INV-1002 from bob: open, 0 of 8.25 EUR
"""


class Example(unittest.TestCase):
    def setUp(self) -> None:
        self.network = network()
        self.file = self.network.home / "invoices.csv"

    def run_on(self, text: str, url: str | None = None) -> tuple[int, str, str]:
        self.file.write_text(text, "utf-8")
        done = run_example(url or self.network.url, self.network.token, self.file)
        return done.returncode, done.stdout, done.stderr

    def total(self) -> Decimal:
        return self.network.alice.balances()["EUR"].total

    def test_running_it_twice_pays_once_and_a_return_reopens_the_invoice(self) -> None:
        before, invoices = self.total(), INVOICES.read_text("utf-8")
        self.assertEqual(self.run_on(invoices), (0, FIRST_RUN, ""))
        self.assertEqual(self.run_on(invoices), (0, FIRST_RUN.replace("now", "before"), ""))
        self.assertEqual(before - self.total(), Decimal("32.50"))
        self.assertIn(FIRST_RUN, (TOP / "docs/integrator/python.md").read_text("utf-8"))

        [received] = self.network.bob.history("EUR", search="INV-1001")
        self.assertEqual(self.network.bob.return_payment(received.id).return_of, received.chain_id)
        self.assertIn("INV-1001 from bob: open, 0 of 12.50 EUR", self.run_on(invoices)[1])

    def test_a_refused_line_stays_open_and_a_reference_counts_only_for_its_payee(self) -> None:
        lines = f"big,R-1,carol,4000,EUR,yes\nsmall,R-1,{self.network.addresses['bob']},1,EUR,yes\n"
        status, report, errors = self.run_on(HEADING + lines)
        self.assertEqual(status, 1)
        self.assertRegex(errors, r"\Abig: .*\n\Z")
        self.assertIn("R-1 from carol: open, 0 of 4000 EUR", report)
        self.assertIn(": paid, 1.00 of 1 EUR", report)

    def test_it_repeats_an_unknown_outcome_with_the_same_id(self) -> None:
        def lose_the_first_answer(call: dict) -> bytes:
            result = self.network.alice.call(call["method"], call["params"])
            return answer(result=result) if len(relay.calls) > 1 else b""

        with Stub(lose_the_first_answer) as relay:
            outcome = self.run_on(HEADING + "lost,R-2,bob,3.00,EUR,yes\n", relay.url)
        report = "lost: paid before\nR-2 from bob: paid, 3.00 of 3.00 EUR\n"
        self.assertEqual(outcome, (0, report, ""))

    def test_a_malformed_line_stops_it_before_any_payment(self) -> None:
        before = self.total()
        for line in ["b,R,bob,1e3,EUR,yes", "b,R,bob,1,EUR,y", "b,R,bob,1", "a,R,bob,1,EUR,no"]:
            with self.subTest(line):
                status, report, errors = self.run_on(f"{HEADING}a,R,bob,1,EUR,yes\n{line}\n")
                self.assertEqual((status, report), (1, ""))
                self.assertIn("line 3", errors)
        self.assertEqual(self.total(), before)
