import { installedPackage } from '@warpdock/core/extend';
import type Koffi from 'koffi';

let koffi: typeof Koffi | undefined;

export function loadKoffi(): typeof Koffi {
  koffi ??= installedPackage(import.meta.url, '@warpdock/ffi').load<typeof Koffi>('koffi');
  return koffi;
}
