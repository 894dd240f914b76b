import { sql } from "bun"

export type Delivery = { id: string; url: string; body: string; headers: Record<string, string> }

export async function pendingDeliveries(): Promise<Delivery[]> {
  return await sql`
    select d.id, e.url, d.body, d.headers
    from deliveries d join endpoints e on e.id = d.endpoint_id
    where d.status = 'pending' order by d.id limit 50`
}

export async function finish(id: string, status: "delivered" | "failed"): Promise<void> {
  await sql`update deliveries set status = ${status} where id = ${id}`
}
