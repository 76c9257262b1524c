// TypeScript can't turn a string into a parameter's name, so the usual names of inputs are spelled out.
interface ParametersByName<T> {
  a: [a: T];
  b: [b: T];
  c: [c: T];
  x: [x: T];
  y: [y: T];
  z: [z: T];
  bias: [bias: T];
  buffer: [buffer: T];
  condition: [condition: T];
  high: [high: T];
  image: [image: T];
  indices: [indices: T];
  keys: [keys: T];
  low: [low: T];
  mask: [mask: T];
  parts: [parts: T];
  queries: [queries: T];
  queryVectors: [queryVectors: T];
  rowKeys: [rowKeys: T];
  rows: [rows: T];
  rowValues: [rowValues: T];
  sorted: [sorted: T];
  source: [source: T];
  table: [table: T];
  target: [target: T];
  value: [value: T];
  values: [values: T];
  vectors: [vectors: T];
  weights: [weights: T];
}

/** One parameter of type `T`, which editors show by its declared name if that is a usual one, else as `input`. */
export type Named<Input, T> = Input extends { name: infer Name extends keyof ParametersByName<unknown> }
  ? ParametersByName<T>[Name]
  : [input: T];
