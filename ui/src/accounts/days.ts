// A day is a text such as "2027-01-31". It is the same day wherever the browser is.

import type { Time } from "../service/generated";

const short = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export function formatDate(day: string): string {
  return short.format(new Date(day));
}

/** Writes the day and the time of day that a moment has in a time zone. */
export function formatsIn(timeZone: string) {
  const day = new Intl.DateTimeFormat(undefined, { dateStyle: "long", timeZone });
  const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short", timeZone });
  return {
    formatDay: (time: Time) => day.format(new Date(time)),
    formatClock: (time: Time) => clock.format(new Date(time)),
  };
}
