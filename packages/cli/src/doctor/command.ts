import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createContext, type Device, devices, type WarpdockError } from '@warpdock/core';
import { discoverPackages } from '../discovery/packages.js';
import type { Examination } from './examine.js';
import type { Finding } from './finding.js';
import { examineTensorCores } from './tensor-cores.js';
import { examineCublas, examineNccl, examineNvcc } from './toolkit.js';

const MARKS = { ok: '✓', note: '-', problem: '✗' };
const PATIENCE_MILLISECONDS = 60_000;

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const system = examineSystem();
  // Without core's addon, every other finding would only repeat this one.
  const [sections, data] =
    system.status === 'ok'
      ? await examineAll(system)
      : [{ System: [system] }, { system, driver: system, devices: [], toolkit: examineNvcc(), packages: [] }];
  const findings = Object.values(sections).flat();
  if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
  if (json) {
    console.log(JSON.stringify(data, null, 2));
    return;
  }
  for (const [title, section] of Object.entries(sections)) {
    console.log([title, ...section.map(({ status, text }) => `  ${MARKS[status]} ${text}`)].join('\n'));
  }
}

/** The findings by heading, and the same as JSON gives them. */
async function examineAll(system: Finding): Promise<[Record<string, readonly Finding[]>, object]> {
  const folders = await discoverPackages();
  const packages = await Promise.all(
    folders.map(async ([name, folder]) => ({ name, folder, ...(await examine(folder)) })),
  );
  const [driver, found] = examineDriver();
  const [toolkit, cublas, nccl] = [examineNvcc(), examineCublas(), examineNccl()];
  const tensorCores = found.flatMap((device) => examineTensorCores(device, packages));
  const sections: Record<string, readonly Finding[]> = {
    System: [system],
    Driver: [driver],
    Devices: found.map((device) => ({ status: 'ok', text: describeDevice(device) })),
    Toolkit: [toolkit, cublas, nccl],
    Packages: [...packages.map(describePackage), ...tensorCores],
  };
  return [sections, { system, driver, devices: found, toolkit, cublas, nccl, packages, tensorCores }];
}

function examineSystem(): Finding {
  try {
    createContext({ device: 'cpu' }).dispose();
    return { status: 'ok', text: `Linux on ${process.arch}, with Node ${process.versions.node}` };
  } catch (error) {
    return { status: 'problem', text: (error as Error).message };
  }
}

function examineDriver(): [Finding, Device[]] {
  let found: Device[] = [];
  try {
    found = devices();
    using context = createContext({ device: 'cuda' });
    const { device } = context;
    return [
      { status: 'ok', text: `supports CUDA ${device.kind === 'cuda' ? device.driverVersion : ''}` },
      found,
    ];
  } catch (error) {
    const { code, message } = error as WarpdockError;
    return [{ status: code === 'ERR_NO_DEVICE' ? 'note' : 'problem', text: message }, found];
  }
}

function describeDevice(device: Device): string {
  const architecture = device.kind === 'cuda' ? `, sm_${device.computeCapability}` : '';
  return `${device.id}: ${device.name}, ${(device.memory / 2 ** 30).toFixed(0)} GiB${architecture}`;
}

async function examine(folder: string): Promise<Examination> {
  const child = fork(new URL('examine.js', import.meta.url), [folder], {
    stdio: 'ignore',
    timeout: PATIENCE_MILLISECONDS,
  });
  let result: Examination | undefined;
  child.on('message', (message) => {
    result = message as Examination;
  });
  const [status, signal] = await once(child, 'close');
  const problem = `Loading it ended the process (${signal ?? `status ${status}`}). Rebuild or reinstall it.`;
  return result ?? { libraries: [], loadsOn: [], missesTensorCoresOn: [], problems: [problem] };
}

function describePackage({
  name,
  version,
  libraries,
  loadsOn,
  problems,
}: Examination & { name: string }): Finding {
  const backends = libraries.map(({ backend, cudaVersion, architectures }) =>
    backend === 'cuda' ? `cuda ${cudaVersion} (${architectures.join(' ')})` : backend,
  );
  const facts = [
    backends.join(', '),
    loadsOn.length > 0 ? `loads on ${loadsOn.join(', ')}` : 'does not load',
  ];
  const summary = `${[name, version].join(' ').trim()}: ${facts.filter(Boolean).join('; ')}`;
  const notes = libraries.flatMap(({ backend, note }) => (note ? `${backend}: ${note}` : []));
  return {
    status: problems.length > 0 ? 'problem' : 'ok',
    text: [summary, ...notes, ...problems].join('\n    '),
  };
}
