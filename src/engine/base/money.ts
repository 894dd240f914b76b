/** Formats an amount of money. An amount that would round to zero is shown as under a cent. */
export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`
}
