import type { ProgramOutput, RunResult } from "../service/generated";

export interface Output {
  name: string;
  /** A ratio whose divisor may be zero is null. */
  values: (number | null)[];
  bound: number;
  /** Whether it has a number for each row, item or group. */
  isSeries: boolean;
  /** The item or group of each number. Only a joint run has them. */
  groups: string[] | undefined;
}

/** The outputs that this wallet has read, in the program's order if that is `declared`. */
export function outputsOf(result: RunResult, declared: ProgramOutput[]): Output[] {
  // An output may have the name of something that every object inherits.
  const groups = new Map(Object.entries(result.groups));
  const place = (output: string) => declared.findIndex(({ name }) => name === output);
  return Object.entries(result.outputs)
    .map(([name, values]) => ({
      name,
      values,
      bound: result.error_bounds[name] ?? result.error_bound,
      isSeries: groups.has(name) || declared[place(name)]?.per_row === true,
      groups: groups.get(name),
    }))
    .sort((one, other) => place(one.name) - place(other.name));
}

/** The series, gathered so that those with the same groups share a table. */
export function tablesOf(outputs: Output[]): Output[][] {
  const series = outputs.filter(({ isSeries }) => isSeries);
  return [...Map.groupBy(series, ({ groups }) => JSON.stringify(groups)).values()];
}
