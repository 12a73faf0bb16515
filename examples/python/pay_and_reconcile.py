#!/usr/bin/env python3
"""Pays the approved lines of a list of invoices, and reports what is paid of each invoice.

Each line is an instalment with an ID of its own, so running this again pays nothing twice. Lines
with the same payee, reference and asset make up one invoice. TACIT_TOKEN holds the token.
"""

import argparse
import csv
import os
import re
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import tacit

COLUMNS = ["id", "ref", "payee", "amount", "asset", "approved"]


@dataclass(frozen=True)
class Invoice:
    ref: str
    payee: str
    asset: str


@dataclass(frozen=True)
class Instalment:
    id: str
    invoice: Invoice
    amount: Decimal
    is_approved: bool


def parse(row: list[str]) -> Instalment:
    cells = [cell.strip() for cell in row]
    if len(cells) != len(COLUMNS) or not all(cells):
        raise ValueError(f"it needs {len(COLUMNS)} cells, and none may be empty")
    id, ref, payee, amount, asset, approved = cells
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", amount):
        raise ValueError("an amount is digits with at most a decimal point")
    if approved not in ("yes", "no"):
        raise ValueError("`approved` is yes or no")
    return Instalment(id, Invoice(ref, payee, asset), Decimal(amount), approved == "yes")


def read(path: Path) -> list[Instalment]:
    """Reads the whole file, so that a malformed line stops the run before anything is paid."""
    instalments: dict[str, Instalment] = {}
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.reader(file)
        if next(rows, None) != COLUMNS:
            raise ValueError(f"{path} must start with the line {','.join(COLUMNS)}")
        for row in filter(None, rows):
            try:
                instalment = parse(row)
                if instalment.id in instalments:
                    raise ValueError("an earlier line has the same ID")
            except ValueError as error:
                raise ValueError(f"{path}, line {rows.line_num}: {error}") from None
            instalments[instalment.id] = instalment
    return list(instalments.values())


def pay(client: tacit.Client, instalment: Instalment, retries: int = 2) -> tacit.Payment:
    try:
        return client.pay(
            id=instalment.id,
            payee=instalment.invoice.payee,
            amount=instalment.amount,
            asset=instalment.invoice.asset,
            ref=instalment.invoice.ref,
            wait="paid",
        )
    except (tacit.OutcomeUnknown, tacit.Busy):
        if not retries:
            raise
    # The ID stays the same, so this cannot pay twice.
    time.sleep(1)
    return pay(client, instalment, retries - 1)


def reconcile(
    client: tacit.Client, invoices: list[Invoice], addresses: dict[str, str]
) -> dict[Invoice, Decimal]:
    """Adds up what the history shows as paid of each invoice, by this program or by any other."""
    by_ref = defaultdict(list)
    for invoice in invoices:
        by_ref[invoice.asset, invoice.ref].append(invoice)
    paid = dict.fromkeys(invoices, Decimal(0))
    for asset in {invoice.asset for invoice in invoices}:
        for payment in client.history(asset):
            is_undone = payment.returned_by or payment.return_of
            if payment.direction != "out" or not payment.is_irrevocable or is_undone:
                continue
            # Two suppliers may use the same reference.
            for invoice in by_ref.get((asset, payment.ref), []):
                payee = addresses.get(invoice.payee, invoice.payee)
                if payee in (payment.counterparty, payment.counterparty_name):
                    paid[invoice] += payment.amount
    return paid


def status(paid: Decimal, due: Decimal) -> str:
    if paid == due:
        return "paid"
    if paid > due:
        return "overpaid"
    return "part paid" if paid else "open"


def run(client: tacit.Client, instalments: list[Instalment]) -> bool:
    """Returns whether every approved line is known to have been paid."""
    due: defaultdict[Invoice, Decimal] = defaultdict(Decimal)
    addresses, is_complete = {}, True
    for instalment in instalments:
        due[instalment.invoice] += instalment.amount
        if not instalment.is_approved:
            continue
        try:
            payment = pay(client, instalment)
        except tacit.TacitError as error:
            print(f"{instalment.id}: {error}", file=sys.stderr)
            is_complete = False
        else:
            addresses[instalment.invoice.payee] = payment.counterparty
            print(f"{instalment.id}: {'paid before' if payment.repeated else 'paid now'}")

    for invoice, paid in reconcile(client, list(due), addresses).items():
        amounts = f"{paid:f} of {due[invoice]:f} {invoice.asset}"
        print(f"{invoice.ref} from {invoice.payee}: {status(paid, due[invoice])}, {amounts}")
    return is_complete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the URL that `tacit serve` prints")
    parser.add_argument("invoices", type=Path, help=f"a CSV file of {', '.join(COLUMNS)}")
    arguments = parser.parse_args()
    token = os.environ.get("TACIT_TOKEN") or sys.exit("set TACIT_TOKEN to the service's token")
    try:
        is_complete = run(tacit.Client(arguments.url, token=token), read(arguments.invoices))
    except (OSError, ValueError, csv.Error, tacit.TacitError) as error:
        sys.exit(str(error))
    sys.exit(0 if is_complete else 1)


if __name__ == "__main__":
    main()
