import { Database } from "bun:sqlite"
import { readdirSync, readFileSync } from "node:fs"

export const db = new Database(process.env.DATABASE ?? ":memory:")

db.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
for (const name of readdirSync("migrations").sort()) {
  db.transaction(() => {
    if (db.run("INSERT OR IGNORE INTO migrations VALUES (?)", [name]).changes)
      db.run(readFileSync(`migrations/${name}`, "utf8"))
  })()
}
