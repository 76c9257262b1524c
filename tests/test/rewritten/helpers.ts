export const LIMIT: number = 40;

export function square(value: number): number {
  return value * value;
}
