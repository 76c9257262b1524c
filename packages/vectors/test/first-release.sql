-- A dump of a store that the code of commit f1dd0ed wrote. Every release must open it, so never change it.
PRAGMA page_size = 16384;
PRAGMA application_id = 1464096339;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE records (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, metadata TEXT NOT NULL, vector BLOB NOT NULL, checksum INTEGER NOT NULL
  ) STRICT;
INSERT INTO "records" VALUES(2,'it''s','{"v":2,"at":"1970-01-01T00:00:00.000Z"}',X'40400040803F',3544903712);
INSERT INTO "records" VALUES(3,'猫 🐈','{"tags":["a","b"],"author":{"name":"Ann"},"none":null}',X'00BF00008040',2923451837);
INSERT INTO "records" VALUES(4,'last','{}',X'000000000000',140838158);
CREATE TABLE store (
    dimension INTEGER NOT NULL, metric TEXT NOT NULL, dtype TEXT NOT NULL, quantize TEXT,
    size INTEGER NOT NULL, revision INTEGER NOT NULL
  ) STRICT;
INSERT INTO "store" VALUES(3,'l2','bfloat16','int8',3,3);
COMMIT;
