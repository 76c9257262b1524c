import { assertConforms } from '@warpdock/kit';
import { test } from 'vitest';

test('the kernels conform', () => assertConforms(import.meta.url), 600_000);
