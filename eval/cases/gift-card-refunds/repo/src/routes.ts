import { Refusal, requestRefund } from "./refunds.ts"

type Body = { orderId: string; amountCents: number; requestId: string }

async function postRefund(request: Request): Promise<Response> {
  const { orderId, amountCents, requestId } = (await request.json()) as Body
  const valid =
    typeof orderId === "string" && typeof requestId === "string" && Number.isInteger(amountCents) && amountCents > 0
  if (!valid) return Response.json({ error: "invalid_body" }, { status: 400 })
  try {
    await requestRefund(orderId, amountCents, requestId)
    return new Response(null, { status: 202 })
  } catch (error) {
    if (error instanceof Refusal) return Response.json({ error: error.message }, { status: 422 })
    throw error
  }
}

Bun.serve({ routes: { "/refunds": { POST: postRefund } } })
