import { priceFor } from "./pricing.ts"
import type { Buyer } from "./sessions.ts"

export async function productTile(sku: string, buyer: Buyer) {
  const price = await priceFor(sku, buyer)
  if (!price) return { sku, available: false }
  const format = new Intl.NumberFormat("en", { style: "currency", currency: buyer.currency })
  return {
    sku,
    available: true,
    price: format.format(price.amountMinor / 100),
    badge: price.endsAt ? `Offer ends ${price.endsAt.toISOString().slice(0, 10)}` : undefined,
  }
}

export function categoryPage(skus: string[], buyer: Buyer) {
  return Promise.all(skus.map((sku) => productTile(sku, buyer)))
}
