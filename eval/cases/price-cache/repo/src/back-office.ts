import { type SQL, sql } from "bun"

export type PriceRow = {
  sku: string
  currency: string
  list_id: number
  amount_minor: number
  starts_at: Date
  ends_at: Date | null
}

async function insertPrice(db: SQL, row: PriceRow): Promise<void> {
  await db`insert into prices ${db(row)}`
}

export async function setPrice(row: PriceRow): Promise<void> {
  await insertPrice(sql, row)
}

export async function importPrices(rows: PriceRow[]): Promise<void> {
  await sql.begin(async (tx) => {
    for (const row of rows) await insertPrice(tx, row)
  })
}
