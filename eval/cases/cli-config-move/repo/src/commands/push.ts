import { join } from "node:path"
import { writeJson } from "../files"
import { loadSettings } from "../settings"

export async function push([name = ""]: string[]): Promise<void> {
  const { endpoint, token, sites } = loadSettings()
  const folder = sites[name]
  if (!token) throw new Error("Not logged in. Run hoist login.")
  if (!folder) throw new Error(`Unknown site: ${name}`)
  const body = new FormData()
  for await (const file of new Bun.Glob("**/*").scan(folder)) body.append(file, Bun.file(join(folder, file)))
  const response = await fetch(`${endpoint}/sites/${name}/releases`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body,
  })
  if (!response.ok) throw new Error(`Push failed: ${response.status}`)
  writeJson(join(folder, ".release.json"), await response.json())
}
