import { Database } from "bun:sqlite"

export type Place = { code: string; latitude: number; longitude: number }

export function openStore(path: string) {
  const db = new Database(path)
  db.run("CREATE TABLE IF NOT EXISTS customers (id INTEGER PRIMARY KEY AUTOINCREMENT, key_hash TEXT NOT NULL UNIQUE)")
  db.run("CREATE TABLE IF NOT EXISTS places (code TEXT PRIMARY KEY, latitude REAL NOT NULL, longitude REAL NOT NULL)")
  return {
    db,
    customerFor(key: string) {
      const hash = new Bun.CryptoHasher("sha256").update(key).digest("hex")
      return db.query<{ id: number }, [string]>("SELECT id FROM customers WHERE key_hash = ?").get(hash)
    },
    place(code: string) {
      return db.query<Place, [string]>("SELECT * FROM places WHERE code = ?").get(code.toUpperCase())
    },
  }
}

export type Store = ReturnType<typeof openStore>
