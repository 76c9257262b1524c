import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

const TOOLS = new URL('child-tools.js', import.meta.url).href;
const STAND_IN = new URL('../fixtures/stand-in/', import.meta.url);

/** Runs a function's source in a new process. It gets the exports of child-tools.js, and nothing else. */
export function runInChild(scenario, env = {}) {
  const source = `import(${JSON.stringify(TOOLS)}).then(${scenario}).then((result) => {
    if (result !== undefined) console.log(JSON.stringify(result));
  })`;
  const options = {
    encoding: 'utf8',
    timeout: process.env.WARPDOCK_SANITIZER || process.env.WARPDOCK_EMULATOR ? 300_000 : 45_000,
    env: { ...process.env, ...env },
  };
  return spawnSync(process.execPath, ['--expose-gc', '-e', source], options);
}

/** The same, for a scenario that must end well. Gives what it returned. */
export function resultInChild(scenario, env) {
  const { status, signal, stdout, stderr } = runInChild(scenario, env);
  expect({ status, signal }, stderr).toEqual({ status: 0, signal: null });
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

/** With the stand-in driver in place of any real one. */
export function resultWithStandIn(scenario, env) {
  return resultInChild(scenario, {
    LD_LIBRARY_PATH: fileURLToPath(new URL('lib', STAND_IN)),
    WARPDOCK_DEVICE: 'auto',
    WARPDOCK_IMITATE_SM: '',
    ...env,
  });
}
