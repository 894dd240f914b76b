import { sql } from "bun"
import { sign } from "./signature.ts"

export async function enqueue(accountId: string, event: { id: string; type: string; data: unknown }): Promise<void> {
  const body = JSON.stringify(event)
  const endpoints = await sql`select id, signing_key from endpoints where account_id = ${accountId}`
  for (const endpoint of endpoints) {
    const headers = {
      "content-type": "application/json",
      "webhook-id": event.id,
      "webhook-signature": sign(endpoint.signing_key, body),
    }
    await sql`insert into deliveries (endpoint_id, body, headers) values (${endpoint.id}, ${body}, ${headers})`
  }
}
