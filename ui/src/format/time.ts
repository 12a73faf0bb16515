import type { Time } from "../service/generated";
import { countOf } from "./numbers";

const day = new Intl.DateTimeFormat(undefined, { dateStyle: "long" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatDay(time: Time): string {
  const text = day.format(new Date(time));
  const today = new Date();
  if (text === day.format(today)) return "Today";
  if (text === day.format(new Date(today).setDate(today.getDate() - 1))) return "Yesterday";
  return text;
}

export function formatClock(time: Time): string {
  return clock.format(new Date(time));
}

export function formatMoment(time: Time): string {
  return moment.format(new Date(time));
}

/** "40 seconds", "3 minutes". It is rounded down. */
export function formatAge(seconds: number): string {
  if (seconds < 120) return countOf(seconds, "second");
  if (seconds < 7200) return countOf(Math.floor(seconds / 60), "minute");
  return countOf(Math.floor(seconds / 3600), "hour");
}
