// Formats the C++ sources, or with --check only verifies them.
import { existsSync } from 'node:fs';
import { inRoot, outputOf, run } from './support.js';

// Versions format differently, so only this one counts.
const VERSION = 19;

const formatter = [`clang-format-${VERSION}`, 'clang-format'].find((program) =>
  outputOf(program, ['--version'])?.includes(`version ${VERSION}.`),
);
const patterns = ['*.c', '*.h', '*.cpp', '*.hpp', '*.cu', '*.cuh'];
const files = outputOf('git', ['ls-files', '--cached', '--others', '--exclude-standard', ...patterns]);
const isCheck = process.argv.includes('--check');

if (formatter && files) {
  const present = files.split('\n').filter((file) => existsSync(inRoot(file)));
  run(formatter, [...(isCheck ? ['--dry-run', '--Werror'] : ['-i']), ...present]);
} else {
  console.warn(`C++ formatting skipped: it needs git and \`apt install clang-format-${VERSION}\`.`);
  if (process.env.CI || !isCheck) process.exit(1);
}
