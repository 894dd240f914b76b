create table tenants (
  id uuid primary key,
  status text not null check (status in ('active', 'suspended')),
  monthly_cents integer
);

create table sessions (
  digest text primary key,
  tenant_id uuid not null references tenants,
  user_id uuid not null,
  role text not null check (role in ('viewer', 'editor', 'admin')),
  expires_at timestamptz not null
);

create table invoices (
  id uuid primary key default gen_random_uuid(),
  tenant_id uuid not null references tenants,
  total_cents integer not null,
  created_by uuid
);

create table audit_trail (
  tenant_id uuid not null references tenants,
  user_id uuid,
  action text not null,
  subject_id uuid not null,
  at timestamptz not null default now()
);
