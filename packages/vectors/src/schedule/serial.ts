/** Runs asynchronous tasks one at a time, in the order in which they were given. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    const forget = (): void => {};
    this.#last = result.then(forget, forget);
    return result;
  }
}
