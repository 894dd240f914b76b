/** Formats an amount of money, or "unknown" for null. An amount that would round to zero is shown as under a cent. */
export function dollars(amount: number | null): string {
  if (amount === null) return "unknown"
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`
}

/** Formats a limit that the user set, without rounding away fractions of a cent. */
export function exactDollars(amount: number): string {
  return `$${amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 8 })}`
}
