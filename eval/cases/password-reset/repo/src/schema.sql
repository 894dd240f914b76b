create table if not exists users (
  id integer primary key,
  email text not null unique,
  password_hash text not null,
  epoch integer not null default 0
);

create table if not exists sessions (
  digest text primary key,
  user_id integer not null references users on delete cascade,
  epoch integer not null,
  expires_at integer not null
);

create table if not exists outbox (
  id integer primary key,
  recipient text not null,
  subject text not null,
  body text not null,
  created_at integer not null default (unixepoch())
);
