// Dates and timestamps in ISO 8601, the one form that means the same everywhere.

const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)? ?(Z|UTC|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/;
const DAY = 86_400;
/** The calendar repeats after 400 years. Date.UTC would take the years below 100 for those after 1900. */
const CYCLE = { years: 400, seconds: 146_097 * DAY };

export interface Time {
  /** Since 1970. A time without a zone is taken as UTC. */
  readonly seconds: number;
  /** The digits after the point. */
  readonly fraction: string;
  readonly hasClock: boolean;
  readonly hasZone: boolean;
}

export function readTime(text: string): Time | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const at = (group: number): number => Number(match[group] ?? 0);
  const [year, month, day, fraction] = [at(1) + CYCLE.years, at(2), at(3), match[7] ?? ''];
  const midnight = Date.UTC(year, month - 1, day);
  if (month < 1 || month > 12 || day < 1 || (day > 28 && midnight >= Date.UTC(year, month))) return undefined;
  const clock = 3600 * at(4) + 60 * at(5) + at(6);
  // 24:00 is the end of the day.
  if (clock > DAY || (clock === DAY && at(7) > 0)) return undefined;
  const offset = (match[9] === '-' ? -60 : 60) * (60 * at(10) + at(11));
  return {
    seconds: midnight / 1000 - CYCLE.seconds + clock - offset,
    fraction,
    hasClock: match[4] !== undefined,
    hasZone: match[8] !== undefined,
  };
}

/** Milliseconds since 1970, rounded down, or undefined. */
export function parseTime(text: string): number | undefined {
  const time = readTime(text);
  return time && 1000 * time.seconds + Number(time.fraction.slice(0, 3).padEnd(3, '0'));
}
