import { expect, test } from "@playwright/test";
import type { RunResult } from "../service/generated";
import { outputsOf } from "./outputs";
import { jointResultAsCsv, resultAsCsv } from "./resultAsCsv";

const RESULT: RunResult = {
  id: "run-0",
  program: "example",
  rows: 2,
  parts: [],
  outputs: { net: [-1.5, null], total: [7] },
  groups: {},
  error_bound: 0.5,
  error_bounds: { net: 0.01, total: 0.5 },
  owed: null,
};

test("a result has a column for each output, in the program's order", () => {
  const declared = [
    { name: "total", per_row: false, error_bound: 0.5 },
    { name: "net", per_row: true, error_bound: 0.01 },
  ];
  expect(resultAsCsv(outputsOf(RESULT, declared))).toBe("total,net\n7,-1.5\n,undefined\n");
});

test("a joint result has a row for each number, and its groups stay text", () => {
  const outputs = outputsOf({ ...RESULT, groups: { net: ["=A1", "nuts, large"] } }, []);
  expect(jointResultAsCsv(outputs).split("\n")).toEqual([
    "output,group,value,error bound",
    `net,"'=A1",-1.5,0.01`,
    'net,"nuts, large",undefined,0.01',
    "total,,7,0.5",
    "",
  ]);
});
