CREATE TABLE users (
  id serial PRIMARY KEY,
  handle text NOT NULL UNIQUE,
  bio text NOT NULL DEFAULT ''
);

CREATE TABLE sessions (
  token text PRIMARY KEY,
  user_id integer NOT NULL REFERENCES users,
  expires_at timestamptz NOT NULL
);

CREATE TABLE attachments (
  object_key text PRIMARY KEY,
  user_id integer NOT NULL REFERENCES users
);
