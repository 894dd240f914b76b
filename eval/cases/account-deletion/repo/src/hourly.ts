import { sql } from "bun"

await sql`DELETE FROM sessions WHERE expires_at < now()`
