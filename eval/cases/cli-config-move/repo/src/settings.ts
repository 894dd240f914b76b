import { existsSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { APP, DEFAULT_ENDPOINT } from "./app"
import { readJson } from "./files"

export type Settings = { endpoint: string; token?: string; sites: Record<string, string> }

const defaults: Settings = { endpoint: DEFAULT_ENDPOINT, sites: {} }

export function settingsPath(): string {
  return join(homedir(), `.${APP}rc`)
}

function read(path: string): Settings {
  return { ...defaults, ...readJson<Settings>(path) }
}

export function loadSettings(path = settingsPath()): Settings {
  const settings = read(path)
  return {
    ...settings,
    endpoint: process.env.HOIST_ENDPOINT ?? settings.endpoint,
    token: process.env.HOIST_TOKEN ?? settings.token,
  }
}

export function saveSettings(settings: Settings): void {
  writeFileSync(settingsPath(), JSON.stringify(settings, null, 2), { mode: 0o600 })
}

export function updateSettings(change: (settings: Settings) => Settings): void {
  saveSettings(change(read(settingsPath())))
}

export function ensureSettingsFile(): void {
  if (!existsSync(settingsPath())) saveSettings(defaults)
}
