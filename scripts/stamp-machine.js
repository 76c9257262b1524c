// Writes what the tests can see of this machine into a file that turbo hashes, so that a test which passed or was
// skipped here runs again once a program, a library, a Python package or the card has changed.
import { statSync } from 'node:fs';
import { cpus, release, totalmem } from 'node:os';
import { delimiter } from 'node:path';
import { writeIfChanged } from '../packages/kit/dist/native-build/files.js';
import { inRoot, outputOf } from './support.js';

const { PATH = '', LD_LIBRARY_PATH = '', CUDACXX, WARPDOCK_PYTHON, WARPDOCK_NCCL } = process.env;
const LIST_PACKAGES = `
import importlib.metadata, sys
print(sys.version, sorted(f"{found.metadata['Name']} {found.version}" for found in importlib.metadata.distributions()))`;

// Installing, upgrading or removing a file changes its folder's time. The lockfile already stands for node_modules.
const folders = `${PATH}${delimiter}${LD_LIBRARY_PATH}`
  .split(delimiter)
  .filter((folder) => folder.startsWith('/') && !folder.includes('/node_modules/'));
const places = new Set([...folders, '/etc/ld.so.cache', '/usr/include', WARPDOCK_NCCL ?? '']);
const pythons = new Set(['python3', '/usr/bin/python3', WARPDOCK_PYTHON ?? 'python3']);

const machine = {
  node: process.version,
  user: process.getuid?.(),
  system: [release(), cpus()[0]?.model, cpus().length, Math.round(totalmem() / 2 ** 30)],
  cards: outputOf('nvidia-smi', ['--query-gpu=uuid,driver_version', '--format=csv,noheader']),
  // Tests call nvcc even where the build didn't.
  nvcc: outputOf(CUDACXX || 'nvcc', ['--version']),
  changed: [...places].map((path) => [path, statSync(path, { throwIfNoEntry: false })?.mtimeMs]),
  pythons: [...pythons].map((python) => outputOf(python, ['-c', LIST_PACKAGES])),
};
writeIfChanged(inRoot('.toolchain/tests/machine.json'), JSON.stringify(machine, null, 2));
