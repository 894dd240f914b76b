CREATE TABLE api_keys (
  hash TEXT PRIMARY KEY,
  merchant_id INTEGER NOT NULL
);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  merchant_id INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('open', 'paid', 'refunded')),
  amount INTEGER NOT NULL,
  created_at INTEGER NOT NULL DEFAULT (unixepoch())
);

CREATE INDEX orders_merchant ON orders (merchant_id);
