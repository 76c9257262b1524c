// Dates and timestamps in ISO 8601, the one form that means the same everywhere.

const TIME = /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/** Milliseconds since 1970, or undefined. A time without a zone is taken as UTC. */
export function parseTime(text: string): number | undefined {
  const [match, date, day, clock = '00:00', zone = 'Z'] = TIME.exec(text) ?? [];
  // Date would take 30 February for a day in March.
  if (!match || (Number(day) > 28 && new Date(date as string).getUTCDate() !== Number(day))) return undefined;
  const offset = zone === 'UTC' ? 'Z' : zone.length === 3 ? `${zone}:00` : zone;
  const time = Date.parse(`${date}T${clock}${offset}`);
  return Number.isNaN(time) ? undefined : time;
}

/** A time outside the years 0 to 9999 stays a number. */
export function formatTime(milliseconds: bigint, isDate: boolean): string {
  const text = new Date(Number(milliseconds)).toJSON() ?? '';
  if (!/^\d/.test(text)) return String(milliseconds);
  return isDate ? text.slice(0, 10) : text;
}
