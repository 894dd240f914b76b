import { Database } from "bun:sqlite"

export const db = new Database(process.env.DATABASE_FILE ?? ":memory:", { strict: true })

db.run("pragma journal_mode = wal")
db.run(await Bun.file(new URL("schema.sql", import.meta.url)).text())
