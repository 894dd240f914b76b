export interface SandboxStatus {
  available: boolean
  /** System packages, by the name that package managers know them by. */
  missing: string[]
  remedy: string | null
}

const PACKAGES = { bwrap: "bubblewrap" }

export async function sandboxStatus(): Promise<SandboxStatus> {
  const needed = process.platform === "linux" ? Object.entries(PACKAGES) : []
  const missing = needed.filter(([program]) => !Bun.which(program)).map(([, name]) => name)
  const remedy = missing.length > 0 ? `Install ${missing.join(", ")} with your package manager.` : null
  return { available: missing.length === 0, missing, remedy }
}
