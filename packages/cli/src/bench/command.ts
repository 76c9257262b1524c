import { createContext, type DeviceChoice, type DType } from '@warpdock/core';
import { DTYPES, type ExportedKernel } from '@warpdock/core/extend';
import { findKernel, kernelsOf, loadCatalogue, warnOfBroken } from '../catalogue.js';
import { announced, contextFor } from '../device.js';
import { reportFailure, UsageError } from '../failure.js';
import { measureCopyBandwidth, measureKernel } from './measure.js';
import { type Result, startTable } from './table.js';

interface Flags {
  readonly size?: string;
  readonly dtype?: string;
  readonly device?: DeviceChoice;
  readonly json?: boolean;
}

export async function bench(names: readonly string[], flags: Flags): Promise<void> {
  const catalogue = await loadCatalogue();
  if (names.length === 0) warnOfBroken(catalogue);
  const kernels =
    names.length > 0
      ? names.map((name) => findKernel(catalogue, name))
      : catalogue.packages.flatMap(kernelsOf);
  const cases = kernels.flatMap((kernel) =>
    dtypesFor(kernel, flags.dtype, names.length > 0).map((dtype) => ({ kernel, dtype })),
  );
  const chosenSizes = flags.size?.split(',').map(parseSize);
  const context = announced(createContext({ device: flags.device }), flags.device);
  const sizes = chosenSizes ?? [context.device.kind === 'cuda' ? 2 ** 27 : 2 ** 22];

  const copyBandwidth = await measureCopyBandwidth(context);
  const nameOf = ({ descriptor }: ExportedKernel): string => descriptor.declaration.name;
  const title = `${context.device.name}: a copy moves ${copyBandwidth.toFixed(0)} GB/s`;
  const printRow = flags.json ? undefined : startTable(title, kernels.map(nameOf));

  const results: Result[] = [];
  for (const { kernel, dtype } of cases) {
    if (names.length === 0 && kernel.descriptor.declaration.backends?.includes(context.device.kind) === false)
      continue;
    for (const size of sizes) {
      try {
        const measured = await measureKernel(await contextFor(kernel, flags.device), kernel, dtype, size);
        const bandwidth = measured.bytes / measured.microseconds / 1000;
        const result = {
          kernel: nameOf(kernel),
          dtype,
          size,
          ...measured,
          bandwidth,
          share: bandwidth / copyBandwidth,
        };
        results.push(result);
        printRow?.(result);
      } catch (error) {
        process.exitCode = reportFailure(error);
      }
    }
  }
  if (flags.json) console.log(JSON.stringify({ device: context.device, copyBandwidth, results }, null, 2));
}

function dtypesFor(
  { descriptor: { declaration } }: ExportedKernel,
  flag: string | undefined,
  wasNamed: boolean,
): readonly DType[] {
  const { name, dtypes } = declaration;
  if (flag === undefined) return dtypes.includes('float32') ? ['float32'] : dtypes.slice(0, 1);
  if (flag === 'all') return dtypes;
  const wanted = flag.split(',') as DType[];
  const allowed = wasNamed ? dtypes : DTYPES;
  const unknown = wanted.find((dtype) => !allowed.includes(dtype));
  if (unknown !== undefined) {
    throw new UsageError(
      `--dtype${wasNamed ? ` for ${name}` : ''}: expected all or some of ${allowed.join(', ')}, got "${unknown}".`,
    );
  }
  return wanted.filter((dtype) => dtypes.includes(dtype));
}

function parseSize(text: string): number {
  const power = /^2\^(\d+)$/.exec(text)?.[1];
  const size = power ? 2 ** Number(power) : Number(text);
  if (Number.isSafeInteger(size) && size > 0) return size;
  throw new UsageError(`--size: expected counts of elements such as 1000, 1e6 or 2^24, got "${text}".`);
}
