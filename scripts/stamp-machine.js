// Writes what the tests can see of this machine into a file that turbo hashes, so that a test which passed or was
// skipped here runs again once a program, a library, a Python package or the card has changed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { cpus, release, totalmem } from 'node:os';
import { delimiter, join } from 'node:path';
import { nvccVersion } from '../packages/core/dist/toolchain.js';
import { writeIfChanged } from '../packages/kit/dist/native-build/files.js';
import { inRoot, outputOf } from './support.js';

const { PATH = '', LD_LIBRARY_PATH = '', WARPDOCK_PYTHON, WARPDOCK_NCCL = '' } = process.env;
const LIST_PACKAGES = `
import importlib.metadata, sys
print(sys.version, sorted(f"{found.metadata['Name']} {found.version}" for found in importlib.metadata.distributions()))`;

// The lockfile already stands for the programs in node_modules.
const folders = [...`${PATH}${delimiter}${LD_LIBRARY_PATH}`.split(delimiter), '/usr/include'].filter(
  (folder) => folder.startsWith('/') && !folder.includes('/node_modules/'),
);
const pythons = new Set(['python3', '/usr/bin/python3', WARPDOCK_PYTHON ?? 'python3']);

/**
 * A digest of the names and times of a folder's files, or the time of one file.
 * @param {string} path
 */
function stateOf(path) {
  /** @param {string} file */
  const timeOf = (file) => existsSync(file) && statSync(file).mtimeMs;
  try {
    const files = readdirSync(path).map((name) => [name, timeOf(join(path, name))]);
    return createHash('sha256').update(JSON.stringify(files)).digest('hex');
  } catch {
    return timeOf(path);
  }
}

const machine = {
  node: process.version,
  user: process.getuid?.(),
  system: [release(), cpus()[0]?.model, cpus().length, Math.round(totalmem() / 2 ** 30)],
  cards: outputOf('nvidia-smi', ['--query-gpu=uuid,driver_version', '--format=csv,noheader']),
  // Tests call nvcc even where the build didn't.
  nvcc: nvccVersion(),
  installed: Object.fromEntries(
    [...folders, '/etc/ld.so.cache', WARPDOCK_NCCL].map((path) => [path, stateOf(path)]),
  ),
  pythons: [...pythons].map((python) => outputOf(python, ['-c', LIST_PACKAGES])),
};
writeIfChanged(inRoot('.toolchain/tests/machine.json'), JSON.stringify(machine, null, 2));
