import type { Delivery } from "./queue.ts"

export type Result = { status: number } | { error: string }

export async function send({ url, body, headers }: Delivery): Promise<Result> {
  try {
    const signal = AbortSignal.timeout(10_000)
    const response = await fetch(url, { method: "POST", body, headers, redirect: "manual", signal })
    await response.body?.cancel()
    return { status: response.status }
  } catch (error) {
    return { error: String(error) }
  }
}
