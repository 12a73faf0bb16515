"""The client against the service's own description of itself."""

import unittest
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import date, datetime
from decimal import Decimal
from types import UnionType
from typing import Literal, get_args, get_origin, get_type_hints
from unittest import mock

import tacit
from support import Stub, answer, network
from tacit import _client, _errors

JSON_TYPES = {
    **dict.fromkeys([str, Decimal, date, datetime], "string"),
    int: "integer",
    bool: "boolean",
}
FILE = tacit.PaymentFile(b"x", file_name="x", asset="x", again="x")
DAY = date(2027, 1, 1)
ROUTE = {"payer": "x", "circle": "x"}
TEXTS = {"ref": "x", "memo": "x"}
ORDER = {"id": "x", "payee": "x", "amount": 1, "asset": "x", **TEXTS}
# A call of each of the client's methods, with every option.
CALLS = {
    "pay": lambda it: it(**ORDER, **ROUTE),
    "return_payment": lambda it: it("x", **ROUTE),
    "cancel": lambda it: it("x", payer="x"),
    "history": lambda it: next(it("x", search="x")),
    "statement": lambda it: it("x", "csv", first_day=DAY, last_day=DAY),
    "pay_file": lambda it: it(FILE, payer="x"),
    "scheduled": lambda it: it(search="x"),
    "change_scheduled": lambda it: it("x", amount=1, due=DAY, **TEXTS),
    "add_standing_order": lambda it: it(**ORDER, every="week", first=DAY, until=DAY, circle="x"),
    "change_standing_order": lambda it: it("x", amount=1, until=DAY, **TEXTS),
    "add_request": lambda it: it(amount=1, asset="x", due=DAY, customer="x", **TEXTS),
    "requests": lambda it: next(it(status="open", search="x")),
    "pay_request": lambda it: it("x", **ROUTE),
    **dict.fromkeys(["lists", "approval_record", "forecast", "standing_orders"], lambda it: it()),
    **dict.fromkeys(["list_details", "cancel_scheduled"], lambda it: it("x")),
    **dict.fromkeys(["cancel_standing_order", "request"], lambda it: it("x")),
    **dict.fromkeys(["remove_request", "inspect_request"], lambda it: it("x")),
    **dict.fromkeys(["check_file", "file_status"], lambda it: it(FILE)),
    **dict.fromkeys(["balances", "contacts", "circles", "file_jobs"], lambda it: it()),
    **dict.fromkeys(["payment", "events", "receipt"], lambda it: it("x")),
    **dict.fromkeys(["file_job", "wait_for_file_job", "file_job_status"], lambda it: it("x")),
}


def client_calls() -> Iterator[tuple[dict, object]]:
    """Each request that the client makes, and the type as which it reads the result."""
    with Stub(lambda _: answer(result=None)) as stub:
        client = tacit.Client(stub.url, token="x" * 64)
        for name, call in CALLS.items():
            decode = mock.Mock(side_effect=tacit.BadAnswer)
            with mock.patch.object(_client, "decode", decode), suppress(tacit.BadAnswer):
                call(getattr(client, name))
            yield stub.calls[-1], decode.call_args.args[0]


class Discover(unittest.TestCase):
    def setUp(self) -> None:
        self.document = network().alice.call("rpc.discover")
        self.methods = {it["name"]: it for it in self.document["methods"]}

    def choices(self, schema: dict) -> list[dict]:
        """What a schema allows, as schemas that each have one `type`."""
        if "$ref" in schema:
            name = schema["$ref"].removeprefix("#/components/schemas/")
            return self.choices(self.document["components"]["schemas"][name])
        if parts := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            return [choice for part in parts for choice in self.choices(part)]
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return [{**schema, "type": it} for it in types]

    def assert_reads(self, kind: object, schema: dict, path: str) -> None:
        """Checks that `kind` holds every value that `schema` allows."""
        is_optional = get_origin(kind) is UnionType
        kind = get_args(kind)[0] if is_optional else kind
        for choice in self.choices(schema):
            if choice["type"] == "null":
                self.assertTrue(is_optional, path)
            elif get_origin(kind) is Literal:
                values = choice.get("enum") or [choice["const"]]
                self.assertLessEqual(set(values), set(get_args(kind)), path)
            elif get_origin(kind) is tuple:
                self.assert_reads(get_args(kind)[0], choice["items"], f"{path}[]")
            elif is_dataclass(kind):
                for name, field in get_type_hints(kind).items():
                    self.assertIn(name, choice["required"], path)
                    self.assert_reads(field, choice["properties"][name], f"{path}.{name}")
            else:
                self.assertEqual(JSON_TYPES[kind], choice["type"], path)

    def test_every_method_of_the_client_is_checked(self) -> None:
        # The result of `reject_list` is null or has the type of `lists`.
        public = {name for name in vars(tacit.Client) if not name.startswith("_")}
        self.assertEqual(public - {"call", "reject_list"}, set(CALLS))

    def test_each_call_has_the_parameters_and_the_result_that_the_service_describes(self) -> None:
        for request, kind in client_calls():
            with self.subTest(request["method"]):
                method, given = self.methods[request["method"]], request["params"]
                params = {it["name"]: it for it in method["params"]}
                self.assertLessEqual({it for it in params if params[it]["required"]}, set(given))
                for name, value in given.items():
                    allowed = [it["type"] for it in self.choices(params[name]["schema"])]
                    self.assertIn({**JSON_TYPES, list: "array"}[type(value)], allowed, name)
                self.assert_reads(kind, method["result"]["schema"], "result")

    def test_every_error_code_has_a_class(self) -> None:
        codes = {it["code"] for it in self.document["components"]["errors"].values()}
        self.assertEqual(codes, {code for code in _errors.BY_CODE if code > 0})

    def test_the_web_wallets_methods_are_not_described(self) -> None:
        self.assertTrue(all(name.startswith("wallet_") for name in self.methods))
