export type Delivery = { ok: true } | { ok: false; reason: string }

export async function sendSms(to: string, text: string): Promise<Delivery> {
  try {
    const response = await fetch(`${process.env.SMS_URL}/messages`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ to, text }),
      signal: AbortSignal.timeout(5000),
    })
    return response.ok ? { ok: true } : { ok: false, reason: `status ${response.status}` }
  } catch (error) {
    return { ok: false, reason: String(error) }
  }
}
