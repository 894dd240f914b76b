import { handle } from "./routes.ts"

const server = Bun.serve({ hostname: "127.0.0.1", port: 3000, fetch: handle })
console.log(`Listening on ${server.url}`)
