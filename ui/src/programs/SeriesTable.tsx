import { useMemo, useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { SearchField } from "../components/Field";
import { Table } from "../components/Table";
import { UserText } from "../components/UserText";
import { countOf, formatBound, formatNumber, formatOutput } from "../format/numbers";
import { listOf } from "../format/text";
import type { Output } from "./outputs";

const MOST_WITHOUT_SEARCH = 25;

/** Outputs that have a number for each of the same rows, items or groups. */
export function SeriesTable({ series }: { series: Output[] }) {
  const { groups, values = [] } = series[0] ?? {};
  const count = values.length;
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim().toLowerCase());
  const rows = useMemo(() => {
    const all = Array.from({ length: count }, (_, row) => row);
    return search ? all.filter((row) => groups?.[row]?.toLowerCase().includes(search)) : all;
  }, [count, groups, search]);
  const names = listOf(series.map(({ name }) => name));

  return (
    <>
      {groups && count > MOST_WITHOUT_SEARCH && (
        <div className="stack tight">
          <SearchField label={`Search ${names}`} value={typed} onChange={setTyped} />
          <p className="hint" role="status">
            {search && `Found ${countOf(rows.length, "row")} of ${formatNumber(count)}.`}
          </p>
        </div>
      )}
      <Table
        key={search}
        label={groups ? `${names}, for each item or group` : "The result of each row"}
        rows={rows}
        columns={[
          groups
            ? { title: "Item or group", cell: (row) => <UserText>{groups[row] ?? ""}</UserText> }
            : { title: "Row", cell: (row) => formatNumber(row + 1) },
          ...series.map((output) => ({
            title: `${output.name} (error bound ${formatBound(output.bound)})`,
            alignEnd: true,
            cell: (row: number) => formatOutput(output.values[row] ?? null),
          })),
        ]}
      />
    </>
  );
}
