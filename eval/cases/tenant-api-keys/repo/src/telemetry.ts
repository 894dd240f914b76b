type Handler = (request: Request) => Promise<Response>

const omitted = new Set(["cookie", "authorization"])

export function observed(handler: Handler): Handler {
  return async (request) => {
    const started = performance.now()
    const response = await handler(request)
    console.log(
      JSON.stringify({
        method: request.method,
        path: new URL(request.url).pathname,
        status: response.status,
        ms: Math.round(performance.now() - started),
        headers: Object.fromEntries([...request.headers].filter(([name]) => !omitted.has(name))),
      }),
    )
    return response
  }
}
