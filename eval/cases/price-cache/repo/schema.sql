create table prices (
  id bigint generated always as identity primary key,
  sku text not null,
  currency text not null,
  list_id integer not null default 0,
  amount_minor integer not null check (amount_minor >= 0),
  starts_at timestamptz not null default now(),
  ends_at timestamptz
);

create index prices_lookup on prices (sku, currency, list_id, starts_at);

create table cart_items (
  buyer_id uuid not null,
  sku text not null,
  quantity integer not null check (quantity > 0),
  primary key (buyer_id, sku)
);

create table orders (
  id bigint generated always as identity primary key,
  buyer_id uuid not null,
  currency text not null,
  total_minor integer not null,
  lines jsonb not null
);
