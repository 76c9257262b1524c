// These scripts run before anything is installed or compiled, so they are JavaScript, typed in JSDoc.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @param {string} path */
export function inRoot(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/**
 * Prints a failure's message, without a stack, and fails the process.
 * @param {() => void | Promise<void>} step
 */
export async function reportingErrors(step) {
  try {
    await step();
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    process.exit(1);
  }
}

/**
 * Runs a program in the root. If it fails, so does this process.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: inRoot(''), stdio: 'inherit', ...options });
  if (error) console.error(`${program} did not start: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined} undefined if the program is missing or fails
 */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: inRoot(''), encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Runs the workspace's own version of pnpm, which need not be installed.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function pnpm(args, options = {}) {
  const { packageManager } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
  const env = { TURBO_TELEMETRY_DISABLED: '1', ...process.env, ...options.env };
  run('npx', ['--yes', '--prefer-offline', packageManager, ...args], { ...options, env });
}
