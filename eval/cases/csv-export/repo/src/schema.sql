create table if not exists users (
  id integer primary key,
  company_id integer not null,
  name text not null check (length(name) <= 80),
  role text not null check (role in ('member', 'finance'))
);

create table if not exists sessions (
  id text primary key,
  user_id integer not null references users,
  expires_at integer not null
);

create table if not exists expenses (
  id integer primary key,
  company_id integer not null,
  user_id integer not null references users,
  spent_on text not null check (spent_on is date(spent_on)),
  merchant text not null check (length(merchant) <= 80),
  note text check (length(note) <= 200),
  amount_minor integer not null,
  currency text not null check (currency in ('EUR', 'GBP', 'USD', 'JPY'))
);

create index if not exists expenses_by_day on expenses (company_id, spent_on, id);
