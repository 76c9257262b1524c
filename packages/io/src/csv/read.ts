import { pace } from '../bytes/pace.js';
import type { ByteSource } from '../bytes/source.js';
import { ARRAY_COLUMN, DEFAULT_TYPE, numbersType, rowBytesOf } from '../columns/type.js';
import { type Contents, dtypeOfText, type Request } from '../contents.js';
import type { Batch } from '../device/column.js';
import type { Workspace } from '../device/workspace.js';
import type { Format } from '../format.js';
import { cellsOf } from './cells.js';
import { checkDelimitedOptions, planTable } from './plan.js';
import { takeSample } from './sample.js';
import { Steps } from './steps.js';

/** The source's bytes are UTF-8. */
export async function openDelimited(format: Format, source: ByteSource, request: Request): Promise<Contents> {
  checkDelimitedOptions(request.options);
  const sample = await takeSample(source, request.options.skip ?? 0);
  const plan = planTable(sample, request);
  if (!plan) return { format, isArray: false, batches: (work) => noRows(work, request) };

  if (pace.isDue) await pace.pause();
  const cells = cellsOf(plan, request);
  await source.fill(Buffer.allocUnsafe(plan.start.byte));
  const sampled = Math.max(1, sample.text.length - plan.start.byte);
  const density = {
    rows: plan.data.length / sampled,
    cells: plan.data.reduce((total, { row }) => total + row.count, 0) / sampled,
  };
  const rowBytes = cells.columns.reduce((total, { type }) => total + rowBytesOf(type ?? DEFAULT_TYPE), 0);
  return {
    format,
    isArray: false,
    bytes: source.size && source.size * density.rows * rowBytes * (cells.isMatrix ? plan.columns.length : 1),
    batches: (work) => new Steps(work, source, plan, cells, request, density).batches(),
  };
}

async function* noRows(work: Workspace, request: Request): AsyncGenerator<Batch> {
  const type = numbersType(dtypeOfText(request, true) ?? DEFAULT_TYPE.dtype);
  const raw = work.open().empty(type.dtype, 0);
  yield { rows: 0, columns: request.purpose === 'array' ? [{ name: ARRAY_COLUMN, rows: 0, type, raw }] : [] };
}
