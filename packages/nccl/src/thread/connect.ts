// Finding the other ranks.
import { WarpdockError } from '@warpdock/core';
import { createGroupId } from '../group-id.js';
import { loadNccl } from '../library.js';
import type { Settings } from '../protocol.js';
import { Communicator } from './communicator.js';
import type { Deadline } from './deadline.js';
import { readIdFile, removeIdFile, writeIdFile } from './id-file.js';

export function connect(settings: Settings, deadline: Deadline): Communicator {
  const { id, idFile, rank, size } = settings;
  loadNccl();
  if (idFile === undefined) return connectTo(id as string, settings, deadline);
  if (rank > 0) return followIdFile(idFile, settings, deadline);
  const created = createGroupId();
  writeIdFile(idFile, { id: created, size });
  try {
    return connectTo(created, settings, deadline);
  } finally {
    removeIdFile(idFile, created);
  }
}

function connectTo(
  id: string,
  settings: Settings,
  deadline: Deadline,
  isOutdated = (): boolean => false,
): Communicator {
  const communicator = new Communicator(id, settings);
  try {
    deadline.waitUntil(() => communicator.isReady() || isOutdated());
    if (communicator.isReady()) return communicator;
    throw new WarpdockError(
      'ERR_DRIVER',
      `the group of ${settings.size} did not form within ${deadline}. Check that every rank has started, with a rank ` +
        'of its own, the same size and the same version of NCCL, and can reach the others. NCCL_DEBUG=INFO makes NCCL say more.',
    );
  } catch (error) {
    communicator.abort();
    throw error;
  }
}

/** The file may be left from a job that was killed. So each failure is only final if rank 0 never writes another. */
function followIdFile(path: string, settings: Settings, deadline: Deadline): Communicator {
  let tried: string | undefined;
  let failure = new WarpdockError(
    'ERR_DRIVER',
    `the id file ${path} did not appear within ${deadline}. Check that rank 0 has started, and that it shares that folder.`,
  );
  const isNew = (): boolean => (readIdFile(path)?.id ?? tried) !== tried;
  while (deadline.waitUntil(isNew)) {
    const invitation = readIdFile(path);
    if (!invitation) continue;
    tried = invitation.id;
    const mayBeStale = `If rank 0 is not running, ${path} is left from an earlier job.`;
    if (invitation.size !== settings.size) {
      const message = `this rank was given the size ${settings.size}, but rank 0 wrote the size ${invitation.size}.`;
      failure = new WarpdockError('ERR_ARGUMENT', `${message} ${mayBeStale}`);
      continue;
    }
    try {
      return connectTo(tried, settings, deadline, isNew);
    } catch (error) {
      const { code, message } = error as WarpdockError;
      failure = new WarpdockError(code, `${message} ${mayBeStale}`);
      // Only a running rank 0 removes its file, so that id was not stale.
      if (!readIdFile(path)) throw error;
    }
  }
  throw failure;
}
