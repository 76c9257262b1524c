import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Command } from 'commander';
import { collect } from './collect.js';
import { deviceOption } from './device-option.js';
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
  .argument('[inputs...]', "files or FILE:COLUMNS, - for standard input, or literals such as 5 and '[1,2,3]'")
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (kernel, rest) => (await import('./run/command.js')).run([kernel, ...rest]));

program
  .command('eval')
  .description('compute a JavaScript expression for each element; `warpdock eval --help` shows how')
  .argument('[words...]', 'the expression, and then NAME=INPUT for each of its names')
  .helpOption(false)
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (words) => (await import('./eval.js')).evaluate(words));

program
  .command('query')
  .description('filter, join, group and sort a table, or describe its columns')
  .argument('[words...]', 'the files and the steps; `warpdock query --help` shows how')
  .helpOption(false)
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (words) => (await import('./query/command.js')).query(words));

program
  .command('info')
  .description("show a file's format, rows, columns, dtypes and nulls")
  .argument('[words...]', 'the file; `warpdock info --help` shows the flags')
  .helpOption(false)
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (words) => (await import('./files/info.js')).info(words));

program
  .command('convert')
  .description('write a file in another format, or with other dtypes')
  .argument('[words...]', 'the input and the output; `warpdock convert --help` shows the flags')
  .helpOption(false)
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (words) => (await import('./files/convert.js')).convert(words));

program
  .command('store')
  .description('fill, search, list or back up a vector store')
  .argument('[words...]', 'a command such as import or search; `warpdock store --help` shows how')
  .helpOption(false)
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (words) => (await import('./store/command.js')).store(words));

program
  .command('compile')
  .description('compile a .cu file to a fatbin and a typed ES module, which need only a driver')
  .argument('<files...>', 'CUDA C++, which may have host code too; several files are linked')
  .requiredOption('-o, --output <folder>', 'where to write NAME.fatbin, NAME.mjs and NAME.d.mts')
  .option('-D, --define <name[=value]>', 'define a macro; may be repeated', collect)
  .option('-I, --include <folder>', 'look for headers there too; may be repeated', collect)
  .option(
    '--instance <name>',
    "compile an instance of a template, such as 'tiled<16>'; may be repeated",
    collect,
  )
  .option('--flag <flag>', 'pass a flag to nvcc, as in --flag=--use_fast_math; may be repeated', collect)
  .option('--architectures <list>', 'such as 80-real,90 (default: all that Warpdock is released for)')
  .action(async (files, flags) => (await import('./compile.js')).compile(files, flags));

program
  .command('bench')
  .description('time kernels, beside the measured copy bandwidth')
  .argument('[kernels...]', 'all of them by default')
  .option('--size <sizes>', 'counts or shapes of the largest input, such as 2^20,1e8,4096x768')
  .option('--dtype <dtypes>', 'such as float16,int8, or all (default: float32)')
  .addOption(deviceOption())
  .option('--json', 'print the results as JSON')
  .action(async (kernels, flags) => (await import('./bench/command.js')).bench(kernels, flags));

program
  .command('profile')
  .description('run a program, and show where its time went on the device')
  .argument('<script>', 'a file that Node runs')
  .argument('[arguments...]', "the program's own; put -- before any that start with a dash")
  .option('-o, --output <file>', 'save a trace that Perfetto opens, such as trace.json')
  .action(async (script, args, { output }) => (await import('./profile.js')).profile(script, args, output));

program
  .command('check')
  .description('run the conformance suite')
  .argument('[package]', 'a name or a folder; by default the current package, else all')
  .addOption(deviceOption())
  .action(async (which, flags) => (await import('./check.js')).check(which, flags));

program
  .command('new')
  .description('write a working kernel package')
  .argument('<name>', 'such as soft-clip')
  .option('--typescript', 'write the kernel in TypeScript, which needs neither nvcc nor a C++ compiler')
  .action(async (name, flags) => (await import('./new.js')).create(name, flags));

program
  .command('doctor')
  .description('check the system, the driver, the devices, nvcc, cuBLAS, NCCL and each package')
  .option('--json', 'print the findings as JSON')
  .action(async (flags) => (await import('./doctor/command.js')).doctor(flags));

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
