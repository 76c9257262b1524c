import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installedPackage } from '@warpdock/core/extend';

let home: string | undefined;

/** The URL of the package's package.json, from which its lib folder is found. */
export function homeUrl(): string {
  home ??= pathToFileURL(
    join(installedPackage(import.meta.url, '@warpdock/jit').folder, 'package.json'),
  ).href;
  return home;
}
