import { sql } from "bun"
import { refundedOn } from "./gateway.ts"

const day = process.argv[2] ?? new Date(Date.now() - 86_400_000).toISOString().slice(0, 10)

const [{ booked }] = await sql`
  select coalesce(sum(amount_cents), 0)::int as booked from refunds
  where status = 'sent' and (sent_at at time zone 'utc')::date = ${day}`
const stated = await refundedOn(day)

if (booked !== stated) throw new Error(`${day} does not balance: booked ${booked}, statement ${stated}`)
await sql`insert into closed_days (day, refunded_cents) values (${day}, ${booked}) on conflict do nothing`
