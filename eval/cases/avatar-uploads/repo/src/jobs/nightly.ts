import { sql } from "bun"
import { olderThan, remove } from "../storage"

const DAY = 24 * 60 * 60 * 1000

await sql`DELETE FROM sessions WHERE expires_at < now()`

for await (const key of olderThan(new Date(Date.now() - 2 * DAY))) {
  const rows = await sql`SELECT 1 FROM attachments WHERE object_key = ${key}`
  if (rows.length === 0) await remove(key)
}
