async function call<T>(path: string, init: RequestInit = {}): Promise<T> {
  const response = await fetch(`${process.env.GATEWAY_URL}${path}`, { ...init, signal: AbortSignal.timeout(10_000) })
  if (!response.ok) throw new Error(`gateway answered ${response.status}`)
  return (await response.json()) as T
}

export async function refundCharge(chargeId: string, amount: number, key: string): Promise<Date> {
  const refund = await call<{ created_at: string }>(`/charges/${chargeId}/refunds`, {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": key },
    body: JSON.stringify({ amount_minor: amount }),
  })
  return new Date(refund.created_at)
}

export async function refundedOn(day: string): Promise<number> {
  const statement = await call<{ refunds_minor: number }>(`/statements/${day}`)
  return statement.refunds_minor
}
