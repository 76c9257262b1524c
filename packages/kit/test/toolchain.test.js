import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { describeToolchain, detectToolchain } from '../dist/native-build/toolchain.js';
import { pretendNvcc, scriptsOnPath } from './support.js';

/** The toolchain that a build would use, on a machine with these cards. */
function toolchainFor(wanted, cards = []) {
  pretendNvcc('13.0.88');
  scriptsOnPath({ 'nvidia-smi': `printf '${cards.join('\\n')}'` });
  vi.stubEnv('CUDAARCHS', wanted);
  return detectToolchain();
}

const architecturesFor = (wanted, cards) => toolchainFor(wanted, cards).cuda.architectures;

test('CUDAARCHS takes what nvcc knows', () => {
  expect(architecturesFor('75-real;90a')).toEqual(['75-real', '90a']);
});

test.each([
  ['70', /got "70"\. That is older.*CUDA 12.*device: 'cpu'/],
  ['91', /some of 75, 90, 100.*got "91"\.$/],
  ['120', /got "120"\. That is newer.*CUDACXX/],
  ['ampere', /got "ampere"\.$/],
])('CUDAARCHS=%s is refused, with a remedy only where it is too old or too new', (wanted, message) => {
  expect(() => architecturesFor(wanted)).toThrow(
    expect.objectContaining({ code: 'ERR_ARGUMENT', message: expect.stringMatching(message) }),
  );
});

test('by default each card gets its own code, or the newest that nvcc knows and it can run', () => {
  expect(architecturesFor('', ['9.0', '9.0', '12.0'])).toEqual(['90', '100']);
});

test('a build that sees no card says what that costs, unless sm_75 was asked for', () => {
  const notice = /for sm_75, compute_75.*\nNo card was found.*tensor cores.*CUDAARCHS=90/;
  expect(describeToolchain(toolchainFor(''))).toMatch(notice);
  for (const toolchain of [toolchainFor('75'), toolchainFor('', ['7.5'])])
    expect(describeToolchain(toolchain)).toMatch(/for sm_75, compute_75, and for the CPU$/);
});

test('a cross compiler builds for its own processor, without CUDA', () => {
  const [machine, processor] = process.arch === 'x64' ? ['aarch64', 'arm64'] : ['x86_64', 'x64'];
  vi.stubEnv('CXX', join(scriptsOnPath({ 'cross++': `echo ${machine}-linux-gnu` }), 'cross++'));
  expect(() => toolchainFor('90')).toThrow(`CUDA code for ${processor} can be built only on`);
  vi.stubEnv('WARPDOCK_CUDA', 'auto');
  expect(detectToolchain()).toMatchObject({ host: { processor }, cuda: { absence: expect.any(String) } });
});
