import { sql } from "bun"
import { systemActor } from "./access.ts"
import { createInvoice } from "./invoices.ts"

const tenants = await sql`select id, monthly_cents from tenants where status = 'active' and monthly_cents is not null`
for (const tenant of tenants) await createInvoice(systemActor(tenant.id), tenant.monthly_cents)
