const MAX_CENTS = 99_999_999

export function formatLine({ reference, payee, cents }) {
  if (!Number.isInteger(cents) || cents < 1 || cents > MAX_CENTS) throw new Error(`Bad amount for ${reference}`)
  if (!reference.split("-").every((part) => part !== "" && [...part].every((one) => "0123456789".includes(one)))) {
    throw new Error(`Bad reference ${reference}`)
  }
  const name = payee.replace(/[^\p{L}\p{N}]+/gu, " ").trim()
  return `${reference},${name},${Math.trunc(cents / 100)}.${String(cents % 100).padStart(2, "0")}\n`
}
