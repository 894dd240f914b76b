import { db } from "./db"

export function merchantFor(key: string): number | undefined {
  const hash = new Bun.CryptoHasher("sha256").update(key).digest("hex")
  return db.query<{ merchant_id: number }, [string]>("SELECT merchant_id FROM api_keys WHERE hash = ?").get(hash)
    ?.merchant_id
}
