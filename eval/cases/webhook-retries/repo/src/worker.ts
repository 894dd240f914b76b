import { finish, pendingDeliveries } from "./queue.ts"
import { send } from "./send.ts"

export async function runBatch(): Promise<number> {
  const deliveries = await pendingDeliveries()
  for (const delivery of deliveries) {
    const result = await send(delivery)
    const accepted = "status" in result && result.status >= 200 && result.status < 300
    await finish(delivery.id, accepted ? "delivered" : "failed")
  }
  return deliveries.length
}

if (import.meta.main) {
  for (;;) {
    if ((await runBatch()) === 0) await Bun.sleep(1000)
  }
}
