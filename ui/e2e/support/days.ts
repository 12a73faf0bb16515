const DAY_MS = 86_400_000;

/**
 * A time zone in which a day begins at `moment`, and that day. The zone lies west of UTC, so that
 * the day has begun there too. A test can then wait for a new day without changing any clock.
 */
export function dayThatBeginsAt(moment: number): { zone: string; day: string; start: number } {
  const start = Math.ceil(moment / 1_000) * 1_000;
  const utc = new Date(start).toISOString();
  return { zone: `XXX+${utc.slice(11, 19)}`, day: utc.slice(0, 10), start };
}

export function daysAfter(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** As the page writes a day in American English. */
export function written(day: string): string {
  return new Date(day).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });
}
