// From joinGroup's options, and the launcher's variables, to checked settings.
import { resolve } from 'node:path';
import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import { isGroupId } from './group-id.js';
import type { Settings } from './protocol.js';

const OPTIONS = ['id', 'idFile', 'rank', 'size', 'timeout', 'checkCalls'];
const DEFAULT_TIMEOUT = 120_000;
/** One week. Node's timers can't wait much longer than three weeks. */
const MAX_TIMEOUT = 604_800_000;
const MAX_SIZE = 2 ** 20;

/**
 * The variables of torchrun, Open MPI, MPICH and Slurm. The first pair that is set is used, because a launcher may
 * itself have been started by one that comes later in this list.
 */
const LAUNCHER_VARIABLES = [
  { rank: 'RANK', size: 'WORLD_SIZE' },
  { rank: 'OMPI_COMM_WORLD_RANK', size: 'OMPI_COMM_WORLD_SIZE' },
  { rank: 'PMI_RANK', size: 'PMI_SIZE' },
  { rank: 'SLURM_PROCID', size: 'SLURM_STEP_NUM_TASKS' },
] as const;

export function checkWholeNumber(subject: string, value: unknown, least: number, most: number): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most)
    return value as number;
  const code = typeof value === 'number' ? 'ERR_RANGE' : 'ERR_ARGUMENT';
  throw mismatch(code, subject, `a whole number from ${least} to ${most}`, describeValue(value));
}

function givenOrFromLauncher(option: 'rank' | 'size', given: unknown, least: number, most: number): number {
  if (given !== undefined) return checkWholeNumber(`joinGroup ${option}`, given, least, most);
  const variable = LAUNCHER_VARIABLES.find(({ rank, size }) => process.env[rank] && process.env[size])?.[
    option
  ];
  if (!variable) {
    const remedy = 'Give rank and size, or start the program with torchrun, mpirun or srun.';
    throw mismatch('ERR_ARGUMENT', `joinGroup ${option}`, 'a number', 'none', remedy);
  }
  const text = process.env[variable] as string;
  return checkWholeNumber(variable, /^\d+$/.test(text) ? Number(text) : text, least, most);
}

export function settingsOf(options: unknown): Settings {
  const given = checkOptions('joinGroup', options, OPTIONS);
  const { id, idFile, timeout = DEFAULT_TIMEOUT, checkCalls = true } = given;
  if ((id === undefined) === (idFile === undefined))
    throw mismatch('ERR_ARGUMENT', 'joinGroup', 'either id or idFile', id === undefined ? 'neither' : 'both');
  if (id !== undefined && !isGroupId(id))
    throw mismatch('ERR_ARGUMENT', 'joinGroup id', 'the string that createGroupId gave', describeValue(id));
  if (idFile !== undefined && (typeof idFile !== 'string' || idFile === ''))
    throw mismatch('ERR_ARGUMENT', 'joinGroup idFile', 'a path', describeValue(idFile));
  if (typeof checkCalls !== 'boolean')
    throw mismatch('ERR_ARGUMENT', 'joinGroup checkCalls', 'true or false', describeValue(checkCalls));
  const size = givenOrFromLauncher('size', given.size, 1, MAX_SIZE);
  return {
    id,
    idFile: idFile && resolve(idFile),
    rank: givenOrFromLauncher('rank', given.rank, 0, size - 1),
    size,
    timeout: checkWholeNumber('joinGroup timeout', timeout, 1, MAX_TIMEOUT),
    checkCalls,
  };
}
