// While a kernel's `prepare` goes through its call, nothing is queued. The call is synchronous, so one flag serves the thread.
let tasks: Promise<void>[] | undefined;

/** Defined only then. Code that is made at run time should start to compile, and push the promise of that. */
export function currentRehearsal(): Pick<Promise<void>[], 'push'> | undefined {
  return tasks;
}

export async function rehearse(call: () => void): Promise<void> {
  const [outer, own] = [tasks, [] as Promise<void>[]];
  tasks = own;
  try {
    call();
  } finally {
    tasks = outer;
    await Promise.all(own);
  }
}
