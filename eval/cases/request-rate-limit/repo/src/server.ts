import { createApp } from "./app"
import { systemClock } from "./clock"
import { config } from "./config"
import { openStore } from "./store"

Bun.serve({ port: config.port, fetch: createApp({ store: openStore(config.database), clock: systemClock }) })
