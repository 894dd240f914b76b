import { createHmac, timingSafeEqual } from "node:crypto"

const seconds = () => Math.floor(Date.now() / 1000)
const mac = (key: string, time: number, body: string) => createHmac("sha256", key).update(`${time}.${body}`).digest()

export function sign(key: string, body: string): string {
  const time = seconds()
  return `t=${time},v1=${mac(key, time, body).toString("hex")}`
}

/** Also published in the customer SDK. */
export function verify(key: string, body: string, header: string, tolerance = 300): boolean {
  const [, time, hex] = /^t=(\d+),v1=([0-9a-f]{64})$/.exec(header) ?? []
  if (!time || !hex || Math.abs(seconds() - Number(time)) > tolerance) return false
  return timingSafeEqual(Buffer.from(hex, "hex"), mac(key, Number(time), body))
}
