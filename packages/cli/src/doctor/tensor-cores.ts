// Code for a card older than sm_80 runs on later ones through its PTX, but has none of their tensor instructions.
import type { Device } from '@warpdock/core';
import type { Examination } from './examine.js';
import type { Finding } from './finding.js';

export function examineTensorCores(
  device: Device,
  packages: readonly (Examination & { name: string })[],
): Finding[] {
  const tooOld = packages.filter(({ missesTensorCoresOn }) => missesTensorCoresOn.includes(device.id));
  if (device.kind !== 'cuda' || tooOld.length === 0) return [];
  const capability = device.computeCapability;
  const text = [
    `${device.id} is sm_${capability}, but these packages can give it only code for older cards, ` +
      'so they run without its tensor cores:',
    `${tooOld.map(({ name }) => name).join(', ')}.`,
    `Build them again with the card present or with CUDAARCHS=${capability}, or install their release tarballs.`,
  ];
  return [{ status: 'note', text: text.join('\n    ') }];
}
