import { type Actor, Forbidden } from "./access.ts"
import { authenticate } from "./auth.ts"
import { createInvoice, listInvoices } from "./invoices.ts"
import { observed } from "./telemetry.ts"

function route(handler: (actor: Actor, request: Request) => Promise<Response>) {
  return observed(async (request) => {
    const actor = await authenticate(request)
    if (!actor) return new Response(null, { status: 401 })
    try {
      return await handler(actor, request)
    } catch (error) {
      if (error instanceof Forbidden) return new Response(null, { status: 403 })
      throw error
    }
  })
}

export const server = Bun.serve({
  routes: {
    "/invoices": {
      GET: route(async (actor) => Response.json(await listInvoices(actor))),
      POST: route(async (actor, request) => {
        const { totalCents } = (await request.json()) as { totalCents: number }
        if (!Number.isInteger(totalCents) || totalCents <= 0) return new Response(null, { status: 400 })
        return Response.json({ id: await createInvoice(actor, totalCents) }, { status: 201 })
      }),
    },
  },
})
