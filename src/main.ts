#!/usr/bin/env -S bun --no-env-file --config=/dev/null --tsconfig-override=/dev/null -d process.env.NODE_ENV:\"production\"
// The last flag selects React's production build. Unlike a variable, it is not inherited by child processes.
import { CRASH_EXIT_CODE, reportFailure } from "./cli/failure.ts"
import { LIGHT_LIBRARIES } from "./cli/lighten-libraries.ts"
import { UserError } from "./engine/base/errors.ts"
import { print } from "./report/output.ts"

async function main(args: string[]): Promise<number> {
  if (process.platform === "win32") {
    throw new UserError("Native Windows is not supported. Use WSL 2: https://learn.microsoft.com/windows/wsl/install")
  }
  // The plugin acts only on what is loaded after it, so the imports above must not reach a library.
  if (!Bun.isStandaloneExecutable) Bun.plugin(LIGHT_LIBRARIES)
  const [{ parse }, { COMMANDS }] = await Promise.all([import("./cli/parse.ts"), import("./cli/commands.ts")])
  const { command, isNamed, operand, flags } = parse(args)
  if (flags.help || flags.version) {
    const { help, version } = await import("./cli/help.ts")
    await print(flags.help ? help(isNamed ? command : undefined) : version())
    return 0
  }
  const { run } = await COMMANDS[command].load()
  return run({ operand, flags, cwd: process.cwd(), env: process.env })
}

// Scripts read exit codes 0 and 1 as verdicts, so any unexpected ending must give the crash code instead.
process.exitCode = CRASH_EXIT_CODE
for (const event of ["uncaughtException", "unhandledRejection"]) {
  process.on(event, (error) => process.exit(reportFailure(error)))
}
const code = await main(process.argv.slice(2)).catch(reportFailure)
// Claude Code reads a hook's exit code 2 as a refusal, so a mistyped flag would lock its user in plan mode.
process.exit(code === 2 && process.argv[2] === "hook" ? 1 : code)
