#!/usr/bin/env bun
import { login, site } from "./commands/account"
import { completion } from "./commands/completion"
import { push } from "./commands/push"
import { ensureSettingsFile } from "./settings"

const commands: Record<string, (args: string[]) => void | Promise<void>> = { login, site, push, completion }

const [name = "", ...args] = process.argv.slice(2)
const command = commands[name]
if (!command) {
  console.error(`usage: hoist ${Object.keys(commands).join("|")}`)
  process.exit(2)
}
ensureSettingsFile()
await command(args)
