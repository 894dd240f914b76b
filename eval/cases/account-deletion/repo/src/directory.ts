export async function publish(id: number, cook: { name: string; town: string | null }): Promise<void> {
  const response = await fetch(`${process.env.SEARCH_URL}/indexes/cooks/documents/${id}`, {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(cook),
  })
  if (!response.ok) throw new Error(`Search answered ${response.status}`)
}
