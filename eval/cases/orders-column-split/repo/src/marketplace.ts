import { sql } from "bun"
import { type Currency, formatMoney } from "./money.ts"

type Sale = { ref: string; buyer: string; minor: number; currency: Currency }

const response = await fetch(`${process.env.MARKETPLACE_URL}/sales?hours=24`)
if (!response.ok) throw new Error(`marketplace answered ${response.status}`)
const sales = (await response.json()) as Sale[]

const rows = sales.map((sale) => ({ external_ref: sale.ref, customer_id: sale.buyer, total: formatMoney(sale) }))
if (rows.length > 0) await sql`insert into orders ${sql(rows)} on conflict (external_ref) do nothing`
