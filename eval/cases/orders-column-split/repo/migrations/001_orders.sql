create table orders (
  id bigint generated always as identity primary key,
  external_ref text unique,
  customer_id text not null,
  total text not null check (total ~ '^[0-9]+(\.[0-9]+)? [A-Z]{3}$'),
  created_at timestamptz not null default now(),
  revision integer not null default 1,
  synced_revision integer not null default 0
);

create index orders_created_at on orders (created_at);
create index orders_unsynced on orders (id) where synced_revision < revision;

create function bump_revision() returns trigger language plpgsql as $$
begin
  if new.synced_revision = old.synced_revision then
    new.revision := old.revision + 1;
  end if;
  return new;
end $$;

create trigger orders_revision before update on orders for each row execute function bump_revision();
