// TypeScript can't turn a string into a parameter's name, so the usual names of inputs are spelled out.
interface ParametersByName<T> {
  a: [a: T];
  b: [b: T];
  c: [c: T];
  x: [x: T];
  y: [y: T];
  z: [z: T];
  bias: [bias: T];
  blocks: [blocks: T];
  buffer: [buffer: T];
  columns: [columns: T];
  condition: [condition: T];
  ends: [ends: T];
  entries: [entries: T];
  headers: [headers: T];
  high: [high: T];
  image: [image: T];
  indices: [indices: T];
  isSure: [isSure: T];
  items: [items: T];
  keys: [keys: T];
  labels: [labels: T];
  layouts: [layouts: T];
  low: [low: T];
  mask: [mask: T];
  matrix: [matrix: T];
  odd: [odd: T];
  pages: [pages: T];
  parts: [parts: T];
  picks: [picks: T];
  queries: [queries: T];
  queryVectors: [queryVectors: T];
  ranges: [ranges: T];
  rowKeys: [rowKeys: T];
  rows: [rows: T];
  rowValues: [rowValues: T];
  slots: [slots: T];
  sorted: [sorted: T];
  source: [source: T];
  spans: [spans: T];
  starts: [starts: T];
  state: [state: T];
  stretches: [stretches: T];
  table: [table: T];
  target: [target: T];
  tasks: [tasks: T];
  text: [text: T];
  totals: [totals: T];
  valid: [valid: T];
  value: [value: T];
  values: [values: T];
  vectors: [vectors: T];
  weights: [weights: T];
}

/** One parameter of type `T`, which editors show by its declared name if that is a usual one, else as `input`. */
export type Named<Input, T> = Input extends { name: infer Name extends keyof ParametersByName<unknown> }
  ? ParametersByName<T>[Name]
  : [input: T];
