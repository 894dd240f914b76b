import { resolve } from "node:path"
import { updateSettings } from "../settings"

export function login([token]: string[]): void {
  if (!token) throw new Error("usage: hoist login TOKEN")
  updateSettings((settings) => ({ ...settings, token }))
}

export function site([action, name, folder]: string[]): void {
  if (action !== "add" || !name || !folder) throw new Error("usage: hoist site add NAME FOLDER")
  updateSettings((settings) => ({ ...settings, sites: { ...settings.sites, [name]: resolve(folder) } }))
}
