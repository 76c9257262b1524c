import { assertConforms } from '@warpdock/kit';
import { test } from 'vitest';

// Under an emulator, so many kernels take longer than any sensible limit.
const timeout = process.env.WARPDOCK_EMULATOR ? 0 : 600_000;

test('the kernels conform', () => assertConforms(import.meta.url), timeout);
