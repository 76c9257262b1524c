// A spreadsheet runs a cell that starts with one of these marks as a formula, unless an apostrophe comes first.
// Text that already starts with apostrophes before such a mark gets one more, so that reading can always take one away.
const FORMULA = /^'*(?:\s*[=+\-@]|[\t\r])/;

export function guard(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unguard(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}
