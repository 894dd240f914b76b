const digits = { EUR: 2, GBP: 2, USD: 2, JPY: 0, KRW: 0 }

export type Currency = keyof typeof digits
export type Money = { minor: number; currency: Currency }

export function formatMoney({ minor, currency }: Money): string {
  return `${(minor / 10 ** digits[currency]).toFixed(digits[currency])} ${currency}`
}

export function parseMoney(text: string): Money {
  const [amount, code = ""] = text.split(" ")
  if (!(code in digits)) throw new Error(`unknown currency in ${text}`)
  const currency = code as Currency
  return { minor: Math.round(Number(amount) * 10 ** digits[currency]), currency }
}
