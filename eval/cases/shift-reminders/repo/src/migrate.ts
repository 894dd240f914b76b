import { readdirSync } from "node:fs"
import { sql } from "bun"

await sql`CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY)`
for (const name of readdirSync("migrations").sort()) {
  await sql.begin(async (tx) => {
    const added = await tx`INSERT INTO migrations VALUES (${name}) ON CONFLICT DO NOTHING RETURNING name`
    if (added.length > 0) await tx.file(`migrations/${name}`)
  })
}
