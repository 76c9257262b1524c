import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRoot, pnpm } from './support.js';

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {boolean} [private]
 * @property {Record<string, unknown>} [exports]
 * @property {Record<string, string>} [dependencies]
 * @property {unknown} [warpdock] Present in kernel packages.
 *
 * @typedef {Manifest & { folder: string }} Package
 * @typedef {Package & { tarball: string }} PackedPackage
 */

/**
 * @param {string} folder
 * @returns {Manifest}
 */
export function manifestOf(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** @returns {Package[]} */
export function publicPackages() {
  return readdirSync(inRoot('packages'))
    .map((name) => inRoot(`packages/${name}`))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ ...manifestOf(folder), folder }))
    .filter((found) => !found.private);
}

/**
 * Packs the public packages as they are built now. Unlike npm, pnpm rewrites `workspace:` ranges and adds
 * the root's LICENSE.
 * @param {string} destination
 * @returns {PackedPackage[]}
 */
export function packAll(destination) {
  const packages = publicPackages();
  const filters = packages.map(({ name }) => `--filter=${name}`);
  pnpm([...filters, 'pack', '--pack-destination', destination], { stdio: ['ignore', 'ignore', 'inherit'] });
  return packages.map((found) => ({
    ...found,
    tarball: join(destination, `${found.name.replace('@', '').replace('/', '-')}-${found.version}.tgz`),
  }));
}
