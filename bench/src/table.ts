/** Lines of figures, by column title. */
export type Figures = readonly Readonly<Record<string, string | number>>[];

/** A measurement with columns of its own. Its id names its place in bench/README.md. */
export interface Table {
  readonly id: string;
  measure(): Figures | Promise<Figures>;
}

export function formatNumber(value: number, digits = value < 10 ? 2 : value < 100 ? 1 : 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function markdownOf(figures: Figures): string {
  const titles = Object.keys(figures[0] ?? {});
  const isNumeric = (title: string): boolean =>
    figures.every((line) => /^[\d.,]*[×%]?$/.test(String(line[title])));
  const cellOf = (value: string | number): string =>
    typeof value === 'string' ? value : formatNumber(value, Number.isInteger(value) ? 0 : undefined);
  return [
    titles,
    titles.map((title) => (isNumeric(title) ? '--:' : '---')),
    ...figures.map((line) => Object.values(line).map(cellOf)),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The median of `rounds` calls, by the host's clock. */
export function millisecondsOf(rounds: number, run: () => unknown): number {
  return median(
    Array.from({ length: rounds }, () => {
      const start = performance.now();
      run();
      return performance.now() - start;
    }),
  );
}
