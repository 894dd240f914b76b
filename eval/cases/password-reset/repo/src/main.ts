import { handle } from "./app.ts"
import { flushOutbox } from "./mail.ts"

Bun.serve({
  maxRequestBodySize: 4096,
  fetch: (request, server) => handle(request, server.requestIP(request)?.address ?? "unknown"),
})

for (;;) {
  await flushOutbox()
  await Bun.sleep(1000)
}
