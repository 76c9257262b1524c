import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Command } from 'commander';
import { reportFailure } from './failure.js';

// Each command is imported when it runs, so that --help and list stay quick.
const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

const program = new Command('warpdock')
  .description('Runs CUDA kernels from npm packages, on files and literals.')
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

program
  .command('list')
  .description('list every kernel of every installed package')
  .option('--json', 'print the declarations as JSON')
  .action(async (flags) => (await import('./list.js')).list(flags));

program
  .command('run')
  .description('run a kernel; `warpdock run KERNEL --help` shows its inputs and flags')
  .argument('<kernel>', 'a name from `warpdock list`')
  .argument('[inputs...]', "files, - for standard input, or literals such as 5 and '[1,2,3]'")
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (kernel, rest) => (await import('./run/command.js')).run([kernel, ...rest]));

// Exiting, rather than dying of the signal, lets unfinished output files be removed.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
process.stdout.on('error', (error) => process.exit(reportFailure(error)));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
