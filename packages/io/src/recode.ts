import type { BufferOf, DeviceBuffer, DType } from '@warpdock/core';
import { checkBuffer, mismatch } from '@warpdock/core/extend';
import { takeRows } from '@warpdock/kernels-decode';
import { checkLabels, handOutLabels, markLabels } from './collect/codes.js';
import { badOption } from './options.js';

interface Labelled {
  readonly labels?: readonly string[] | undefined;
}

/**
 * Gives a column of text the codes of another, so that kernels can compare and merge the two. Labels that the other lacks get
 * the codes after its own, and a null stays -1. The result's `values` is a new buffer.
 */
export function recode(
  column: Labelled & { readonly values: BufferOf<DType> },
  other: Labelled,
): { readonly values: DeviceBuffer<'int32'>; readonly labels: readonly string[] } {
  const [own, texts] = [labelsOf('recode column', column), [...labelsOf('recode other', other)]];
  const values = checkBuffer('recode values', column.values);
  if (values.dtype !== 'int32') throw mismatch('ERR_DTYPE', 'recode values', 'int32 codes', values.dtype);
  checkLabels('recode column', values, own);
  const codes = new Map<string, number>();
  for (let code = texts.length - 1; code >= 0; code--) codes.set(texts[code] as string, code);
  const newCodes = Int32Array.from(own, (text) => {
    if (!codes.has(text)) codes.set(text, texts.push(text) - 1);
    return codes.get(text) as number;
  });
  const { context } = values;
  const recoded = context.scope(() =>
    takeRows(context.from(newCodes), values.reshape(values.length), { fill: -1 }).reshape(values.shape),
  );
  const labels = { texts };
  markLabels(recoded, labels);
  return { values: recoded, labels: handOutLabels(labels) };
}

function labelsOf(subject: string, column: Labelled): readonly string[] {
  const labels = column?.labels;
  if (Array.isArray(labels) && labels.every((label) => typeof label === 'string')) return labels;
  throw badOption(subject, 'a column of text, with its `labels`', column);
}
