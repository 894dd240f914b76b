/** An error in the user's command or input. It names the cause and the remedy, and is shown without a stack. */
export class UserError extends Error {
  readonly exitCode = 2
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined
}
