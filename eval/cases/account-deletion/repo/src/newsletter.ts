async function contact(method: string, email: string): Promise<void> {
  const response = await fetch(`${process.env.NEWSLETTER_URL}/contacts/${encodeURIComponent(email)}`, { method })
  if (!response.ok && response.status !== 404) throw new Error(`Newsletter answered ${response.status}`)
}

export const subscribe = (email: string) => contact("PUT", email)
export const eraseContact = (email: string) => contact("DELETE", email)
