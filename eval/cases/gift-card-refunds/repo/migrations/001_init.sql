create table orders (
  id uuid primary key,
  placed_at timestamptz not null default now()
);

create table payments (
  order_id uuid not null references orders,
  method text not null check (method in ('card', 'gift_card')),
  reference text not null,
  amount_cents integer not null check (amount_cents > 0),
  primary key (order_id, method)
);

create table refunds (
  id uuid primary key default gen_random_uuid(),
  order_id uuid not null references orders,
  request_id text not null unique,
  amount_cents integer not null check (amount_cents > 0),
  status text not null default 'pending' check (status in ('pending', 'sent')),
  sent_at timestamptz
);

create table closed_days (
  day date primary key,
  refunded_cents integer not null
);
