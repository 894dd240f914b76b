import { redis } from "bun"

export const CURRENCIES = ["EUR", "GBP", "USD"] as const

export type Buyer = { id: string; currency: (typeof CURRENCIES)[number]; listId: number }

export async function buyerFor(sessionId: string | undefined): Promise<Buyer> {
  const stored = sessionId ? await redis.get(`session:${sessionId}`).catch(() => null) : null
  return stored ? JSON.parse(stored) : { id: crypto.randomUUID(), currency: "EUR", listId: 0 }
}
