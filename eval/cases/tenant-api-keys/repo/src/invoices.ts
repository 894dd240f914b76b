import { sql } from "bun"
import { type Actor, guard } from "./access.ts"

export async function listInvoices(actor: Actor) {
  guard(actor, "invoices:read")
  return await sql`select id, total_cents from invoices where tenant_id = ${actor.tenantId}`
}

export async function createInvoice(actor: Actor, totalCents: number): Promise<string> {
  guard(actor, "invoices:write")
  return await sql.begin(async (tx) => {
    const [{ id }] = await tx`
      insert into invoices (tenant_id, total_cents, created_by)
      values (${actor.tenantId}, ${totalCents}, ${actor.userId}) returning id`
    await tx`
      insert into audit_trail (tenant_id, user_id, action, subject_id)
      values (${actor.tenantId}, ${actor.userId}, 'invoice.created', ${id})`
    return id
  })
}
