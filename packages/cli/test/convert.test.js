import { expect, test } from 'vitest';
import { outputOf, shell } from './support.js';

test('convert reads standard input twice where it must', () => {
  const ids = '1234567890123456789\n1234567890123456790\n';
  expect(outputOf(`printf 'id\\n${ids}' | warpdock convert - ids.npy && warpdock convert ids.npy -`)).toBe(
    ids,
  );
});

test.each(['convert notes.csv -', 'run unique notes.csv:note'])(
  '%s warns of an apostrophe, and the flag leaves it out',
  (words) => {
    const line = `printf 'note,n\\n-5 C,1\\n' > notes.csv && warpdock ${words}`;
    expect(shell(line)).toMatchObject({
      stdout: expect.stringContaining(`"'-5 C"`),
      stderr: expect.stringMatching(/^warpdock: .*--no-escape-formulas/m),
    });
    expect(shell(`${line} --no-escape-formulas`)).toMatchObject({
      stdout: expect.stringContaining('"-5 C"'),
      stderr: expect.not.stringContaining('formula'),
    });
  },
);
