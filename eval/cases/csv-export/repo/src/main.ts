import { handle } from "./app.ts"

Bun.serve({ fetch: handle })
