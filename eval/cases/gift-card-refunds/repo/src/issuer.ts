async function post(cardId: string, action: string, amount: number, key: string): Promise<Date> {
  const response = await fetch(`${process.env.ISSUER_URL}/cards/${cardId}/${action}`, {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": key },
    body: JSON.stringify({ value: amount.toFixed(2), currency: "USD" }),
    signal: AbortSignal.timeout(10_000),
  })
  if (!response.ok) throw new Error(`issuer answered ${response.status}`)
  const entry = (await response.json()) as { booked_at: string }
  return new Date(entry.booked_at)
}

export function loadCard(cardId: string, amount: number, key: string): Promise<Date> {
  return post(cardId, "loads", amount, key)
}

export function redeemCard(cardId: string, amount: number, key: string): Promise<Date> {
  return post(cardId, "redemptions", amount, key)
}
