// Results on standard output.
import { Writable } from 'node:stream';
import { type Column, writeArray, writeTable } from '@warpdock/io';
import { type TextFlags, textOptions } from '../files/targets.js';
import { textOfKey } from './keys.js';
import { preview } from './preview.js';

type Outputs = ReadonlyMap<string, Column>;

export async function printJson(outputs: Outputs): Promise<void> {
  const oneLine = new Writable({
    write: (chunk, _, done) => process.stdout.write(String(chunk).trimEnd(), done),
  });
  let opening = '{';
  for (const [name, column] of outputs) {
    if (outputs.size > 1) process.stdout.write(`${opening}${JSON.stringify(name)}:`);
    const { values, labels, isTime } = column;
    if (labels || isTime) {
      const data = Array.from(await values.read(), (key: number | bigint) => textOfKey(column, key));
      process.stdout.write(JSON.stringify({ dtype: labels ? 'text' : 'time', shape: values.shape, data }));
    } else await writeArray(oneLine, values, { format: 'json' });
    opening = ',';
  }
  process.stdout.write(outputs.size > 1 ? '}\n' : '\n');
}

export async function printText(outputs: Outputs, flags: TextFlags): Promise<void> {
  const { stdout } = process;
  for (const [name, column] of outputs) {
    if (stdout.isTTY) {
      stdout.write(preview(outputs.size > 1 ? name : undefined, column, stdout.columns || 80));
      continue;
    }
    if (outputs.size > 1) stdout.write(`# ${name}\n`);
    const { values, labels, isTime } = column;
    if (labels || isTime)
      await writeTable(stdout, { [name]: column }, { header: false, ...textOptions(flags) });
    else await writeArray(stdout, values, { format: values.shape.length > 2 ? 'json' : 'csv' });
  }
}
