function count(name: string, fallback: number): number {
  const text = process.env[name]
  if (text === undefined) return fallback
  const value = Number(text)
  if (!Number.isSafeInteger(value) || value < 1) throw new Error(`${name} must be a positive whole number`)
  return value
}

export const config = {
  port: count("PORT", 3000),
  database: process.env.DATABASE ?? ":memory:",
}
