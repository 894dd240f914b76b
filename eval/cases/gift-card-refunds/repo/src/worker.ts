import { sql } from "bun"
import { refundCharge } from "./gateway.ts"

export async function sendPending(): Promise<void> {
  const rows = await sql`
    select r.id, r.amount_cents, p.reference
    from refunds r join payments p on p.order_id = r.order_id
    where r.status = 'pending'`
  for (const row of rows) {
    try {
      const sentAt = await refundCharge(row.reference, row.amount_cents, row.id)
      await sql`update refunds set status = 'sent', sent_at = ${sentAt} where id = ${row.id}`
    } catch (error) {
      console.error("refund not sent", row.id, error)
    }
  }
}

if (import.meta.main) {
  for (;;) {
    await sendPending()
    await Bun.sleep(5000)
  }
}
