type Task<T> = () => Promise<T>;

/**
 * Keeps up to `depth` tasks under way, counting the one whose result is in use, and gives their results in order. A failure
 * comes in its turn too, and no task is left running at the end.
 */
export async function* readAhead<T>(
  tasks: AsyncIterable<Task<T>> | Iterable<Task<T>>,
  depth: number,
): AsyncGenerator<T> {
  const started: Promise<T>[] = [];
  const ended = new WeakSet<Promise<T>>();
  try {
    for await (const task of withFailureLast(tasks)) {
      const result = task();
      // It is awaited in its turn, which may come after it has failed.
      result.catch(() => {}).then(() => ended.add(result));
      if (started.push(result) >= depth || ended.has(started[0] as Promise<T>))
        yield await (started.shift() as Promise<T>);
    }
    while (started.length > 0) yield await (started.shift() as Promise<T>);
  } finally {
    await Promise.allSettled(started);
  }
}

async function* withFailureLast<T>(
  tasks: AsyncIterable<Task<T>> | Iterable<Task<T>>,
): AsyncGenerator<Task<T>> {
  try {
    yield* tasks;
  } catch (error) {
    yield () => Promise.reject(error);
  }
}
