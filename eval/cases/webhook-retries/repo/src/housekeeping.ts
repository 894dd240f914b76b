import { sql } from "bun"

const removed = await sql`delete from deliveries where created_at < now() - interval '24 hours'`
await sql`vacuum analyze deliveries`
console.log(`removed ${removed.count} deliveries`)
