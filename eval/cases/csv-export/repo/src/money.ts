const digits = { EUR: 2, GBP: 2, USD: 2, JPY: 0 }

export type Currency = keyof typeof digits

export function decimalAmount(minor: number, currency: Currency): string {
  return (minor / 10 ** digits[currency]).toFixed(digits[currency])
}
