import { Database } from "bun:sqlite"
import { DATABASE_FILE } from "./config.ts"

export const db = new Database(DATABASE_FILE)

db.run("pragma foreign_keys = on")
db.run("pragma secure_delete = on")
db.run(await Bun.file(new URL("schema.sql", import.meta.url)).text())
