// Code for a card older than sm_80 runs on later ones through its PTX, but has none of their tensor instructions.
import type { Device } from '@warpdock/core';
import type { Examination } from './examine.js';
import type { Finding } from './finding.js';

const FIRST_WITH_TENSOR_CODE = 80;

export function examineTensorCores(
  device: Device,
  packages: readonly (Examination & { name: string })[],
): Finding[] {
  if (device.kind !== 'cuda' || device.computeCapability < FIRST_WITH_TENSOR_CODE) return [];
  const capability = device.computeCapability;
  const behind = packages.filter(({ libraries, loadsOn }) => {
    const architectures = libraries.flatMap((library) => library.architectures);
    const usable = architectures.flatMap((architecture) => usableAs(architecture, capability) ?? []);
    return loadsOn.includes(device.id) && usable.length > 0 && Math.max(...usable) < FIRST_WITH_TENSOR_CODE;
  });
  if (behind.length === 0) return [];
  const text = [
    `${device.id} is sm_${capability}, but these packages can give it only code for cards before ` +
      `sm_${FIRST_WITH_TENSOR_CODE}, so they run without its tensor cores:`,
    `${behind.map(({ name }) => name).join(', ')}.`,
    `Build them again with the card present or with CUDAARCHS=${capability}, or install their release tarballs.`,
  ];
  return [{ status: 'note', text: text.join('\n    ') }];
}

/** The architecture's number, if the card can run it. Only plain PTX reaches beyond its own generation. */
function usableAs(architecture: string, capability: number): number | undefined {
  const [, form, digits, suffix] = /^(sm|compute)_(\d+)([af]?)$/.exec(architecture) ?? [];
  const built = Number(digits);
  const isSameGeneration = Math.floor(built / 10) === Math.floor(capability / 10);
  const reaches = suffix === 'a' ? built === capability : isSameGeneration || (form === 'compute' && !suffix);
  return reaches && built <= capability ? built : undefined;
}
