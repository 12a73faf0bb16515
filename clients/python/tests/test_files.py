"""Payment files, against `tacit serve`."""

import unittest
from dataclasses import replace
from decimal import Decimal

import tacit
from support import network

LIST = b"payee;amount;ref\r\nbob;3,01;list-1\r\ncarol;3,02;list-2\r\n"


class Files(unittest.TestCase):
    def test_a_file_is_checked_paid_once_and_reported_on(self) -> None:
        alice, file = network().alice, tacit.PaymentFile(LIST, file_name="june.csv", asset="EUR")
        report = alice.check_file(file)
        self.assertEqual((report.problems, report.totals[0].unpaid), ((), Decimal("6.03")))

        job = alice.wait_for_file_job(alice.pay_file(file).job)
        self.assertTrue(job.is_complete)
        self.assertIn(job, alice.file_jobs())
        [line] = alice.file_job(job.job, offset=1).payments
        self.assertEqual((line.ref, line.status), ("list-2", "settled"))
        for status in alice.file_job_status(job.job), alice.file_status(file):
            self.assertEqual(status.file_name, "june.pain.002.xml")
            self.assertIn("<GrpSts>ACSC</GrpSts>", status.text)
        self.assertEqual(alice.wait_for_file_job(alice.pay_file(file).job).paid_before, 2)

    def test_a_problem_names_its_line_and_nothing_is_paid(self) -> None:
        file = tacit.PaymentFile(b"payee,amount,asset\nbob,4.01,EUR\nnobody,1,EUR\n")
        self.assertEqual([it.line for it in network().alice.check_file(file).problems], [3])
        # A line that cannot be read may have been paid, while its payee was still a contact.
        self.assertIn("<GrpSts>PDNG</GrpSts>", network().alice.file_status(file).text)
        too_large = tacit.PaymentFile(b"payee,amount,asset\nbob,99999.01,EUR\n")
        self.assertIn("<GrpSts>RJCT</GrpSts>", network().alice.file_status(too_large).text)
        with self.assertRaisesRegex(tacit.InvalidInput, "nothing was paid"):
            network().alice.pay_file(file)
        with self.assertRaises(TypeError):
            network().alice.pay_file(replace(file, skip="3"))

    def test_an_unknown_id_is_told_from_other_bad_input(self) -> None:
        with self.assertRaises(tacit.UnknownPayment):
            network().alice.payment("never-used")
