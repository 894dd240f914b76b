import { readdirSync } from "node:fs"
import { sql } from "bun"

await sql`create table if not exists applied_migrations (name text primary key)`

for (const name of readdirSync("migrations").sort()) {
  await sql.begin(async (tx) => {
    const added = await tx`insert into applied_migrations values (${name}) on conflict do nothing returning name`
    if (added.length > 0) await tx.file(`migrations/${name}`)
  })
}
