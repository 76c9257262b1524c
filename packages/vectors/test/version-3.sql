-- A store of format version 3, with checksums and a digest from Python. Every release must open it, so never change it.
PRAGMA application_id = 1464096339;
PRAGMA user_version = 3;
PRAGMA journal_mode = WAL;
CREATE TABLE store (
  dimension INTEGER NOT NULL, metric TEXT NOT NULL, dtype TEXT NOT NULL, quantize TEXT,
  digest INTEGER NOT NULL, size INTEGER NOT NULL, revision INTEGER NOT NULL
) STRICT;
CREATE TABLE records (
  key INTEGER PRIMARY KEY, id TEXT NOT NULL, metadata TEXT NOT NULL, vector BLOB NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO store VALUES (2, 'dot', 'float16', NULL, 412616313, 2, 5);
INSERT INTO records VALUES
  (1, 'a', '{"lang":"en"}', x'003c0040', 563648729),
  (7, 'é', '{}', x'00b80044', 6772159300);
CREATE TABLE changes (
  position INTEGER PRIMARY KEY, count INTEGER NOT NULL, digest INTEGER NOT NULL, written TEXT NOT NULL, removed TEXT NOT NULL
) STRICT;
INSERT INTO changes VALUES (0, 2, 0, '[1,7]', '[]');
