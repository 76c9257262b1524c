// The tables of a store's file, which docs/store.md describes.

/** "WDVS" in ASCII. */
export const APPLICATION_ID = 0x57445653;
export const FORMAT_VERSION = 3;

/**
 * Checksums have had this added since version 2. A copy that is taken during the upgrade may have the header of
 * version 1, and so no digest. It is refused all the same if it has any record that was written since.
 */
export const CHECKSUM_MARK = 2 ** 32;

// The digest stands where version 1 has the size, so that a copy can't pass with the row of one version and the header
// of the other.
const STORE_TABLE = `
  CREATE TABLE store (
    dimension INTEGER NOT NULL, metric TEXT NOT NULL, dtype TEXT NOT NULL, quantize TEXT,
    digest INTEGER NOT NULL, size INTEGER NOT NULL, revision INTEGER NOT NULL
  ) STRICT`;

const CHANGES_TABLE = `
  CREATE TABLE changes (
    position INTEGER PRIMARY KEY, count INTEGER NOT NULL, digest INTEGER NOT NULL, written TEXT NOT NULL, removed TEXT NOT NULL
  ) STRICT`;

// Ids have no index, since the host keeps one and random ids would make each write touch many pages.
export const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
  ${STORE_TABLE};
  ${CHANGES_TABLE};
  CREATE TABLE records (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, metadata TEXT NOT NULL, vector BLOB NOT NULL, checksum INTEGER NOT NULL
  ) STRICT;`;

const addDigest = (digest: number): string => `
  ALTER TABLE store RENAME TO old_store;
  ${STORE_TABLE};
  INSERT INTO store SELECT dimension, metric, dtype, quantize, ${digest}, size, revision FROM old_store;
  DROP TABLE old_store;`;

/** Brings an older file up to date, within a transaction. The records stay as they are. */
export const upgradeFrom = (version: number, digest: number): string => `
  ${version === 1 ? addDigest(digest) : ''}
  ${CHANGES_TABLE};
  PRAGMA user_version = ${FORMAT_VERSION}`;
