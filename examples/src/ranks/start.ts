// What both programs do first: choose a card, join the group, and read this rank's share of the files.
import { createContext, type DeviceBuffer, devices } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { concat } from '@warpdock/kernels-shape';
import { type Group, joinGroup } from '@warpdock/nccl';

/** The ranks on one machine take its cards in turn. */
export function join(idFile: string): Promise<Group> {
  const { LOCAL_RANK, OMPI_COMM_WORLD_LOCAL_RANK, SLURM_LOCALID } = process.env;
  const localRank = Number(LOCAL_RANK ?? OMPI_COMM_WORLD_LOCAL_RANK ?? SLURM_LOCALID ?? 0);
  const cards = devices().filter(({ kind }) => kind === 'cuda');
  return joinGroup(createContext({ device: cards[localRank % cards.length]?.id }), { idFile });
}

/** Each rank takes a run of neighbouring files, so the rows are in the same order whatever the number of ranks. */
export function readShare({ context, rank, size }: Group, files: string[]): Promise<DeviceBuffer<'float32'>> {
  if (files.length < size) throw new Error(`${size} ranks need at least ${size} files.`);
  const firstOf = (owner: number): number => Math.floor((owner * files.length) / size);
  return context.scopeAsync(async () => {
    const parts: DeviceBuffer<'float32'>[] = [];
    for (const file of files.slice(firstOf(rank), firstOf(rank + 1)))
      parts.push(await readArray(context, file, { dtype: 'float32' }));
    return concat(parts);
  });
}
