import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createContext, type Device, devices, type WarpdockError } from '@warpdock/core';
import { discoverPackages } from '../discovery/packages.js';
import type { Examination } from './examine.js';

interface Finding {
  readonly status: 'ok' | 'note' | 'problem';
  readonly text: string;
}

const MARKS = { ok: '✓', note: '-', problem: '✗' };
const PATIENCE_MILLISECONDS = 60_000;

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const folders = discoverPackages();
  const packages = await Promise.all(
    folders.map(async ([name, folder]) => ({ name, folder, ...(await examine(folder)) })),
  );
  const [driver, found] = examineDriver();
  const toolkit = examineToolkit();
  const sections: Record<string, readonly Finding[]> = {
    Driver: [driver],
    Devices: found.map((device) => ({ status: 'ok', text: describeDevice(device) })),
    Toolkit: [toolkit],
    Packages: packages.map(describePackage),
  };
  const findings = Object.values(sections).flat();
  if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
  if (json) {
    console.log(JSON.stringify({ driver, devices: found, toolkit, packages }, null, 2));
    return;
  }
  for (const [title, section] of Object.entries(sections)) {
    console.log([title, ...section.map(({ status, text }) => `  ${MARKS[status]} ${text}`)].join('\n'));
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

function examineToolkit(): Finding {
  const { stdout } = spawnSync(process.env.CUDACXX || 'nvcc', ['--version'], { encoding: 'utf8' });
  const version = /, V([\d.]+)/.exec(stdout ?? '')?.[1];
  if (version) return { status: 'ok', text: `nvcc ${version}` };
  return {
    status: 'note',
    text: 'nvcc was not found. Only building kernels needs it: put it on the PATH, or set CUDACXX.',
  };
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
  return result ?? { libraries: [], loadsOn: [], problems: [problem] };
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
