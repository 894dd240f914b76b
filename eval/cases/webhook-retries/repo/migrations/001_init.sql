create table endpoints (
  id uuid primary key,
  account_id uuid not null,
  url text not null,
  signing_key text not null
);

create table deliveries (
  id bigint generated always as identity primary key,
  endpoint_id uuid not null references endpoints on delete cascade,
  body text not null,
  headers jsonb not null,
  status text not null default 'pending' check (status in ('pending', 'delivered', 'failed')),
  created_at timestamptz not null default now()
);
