import { type Context, createContext } from '@warpdock/core';

/** Only a new process recovers from a lost device, and the file has every write that was answered. */
export function contextOrExit(): Context {
  const ctx = createContext();
  ctx.lost.then((cause) => {
    console.error(cause.message);
    process.exit(1);
  });
  return ctx;
}
