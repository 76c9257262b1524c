/** The documented limits. Each is far above real use, and keeps a refusal quick. */
export const LIMITS = {
  /** Of one function's source. */
  characters: 100_000,
  /** Of expressions, statements and calls inside one another. */
  nesting: 500,
  /** Expressions and statements, with each helper counted wherever it is called. */
  size: 20_000,
  parameters: 32,
  outputs: 16,
  /** Of an array or object in `uses`, at all its depths together. */
  constants: 1024,
} as const;
