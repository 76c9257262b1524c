/** For a user's clean-up code, whose failure must not interrupt the call that happened to run it. */
export function warnIfThrows(activity: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    process.emitWarning(`${activity} failed: ${(error as Error)?.message ?? error}`, 'WarpdockWarning');
  }
}
