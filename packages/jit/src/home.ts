import { pathToFileURL } from 'node:url';
import { installedPackage } from '@warpdock/core/extend';

let home: string | undefined;

/** The URL of the package's package.json, from which its lib folder is found. */
export function homeUrl(): string {
  home ??= pathToFileURL(installedPackage(import.meta.url, '@warpdock/jit').pathOf('package.json')).href;
  return home;
}
