import { PROVIDERS } from "../backends/providers.ts"
import type { Environment } from "../engine/base/environment.ts"

/** A built-in back end that the environment shows signs of. It gets no text until the user names it. */
export interface DetectedVendor {
  name: string
  vendor: string
  /** The variable that is set. */
  variable: string
  /** Whether the user must also name a model. */
  needsModel: boolean
}

/** Lists the vendors whose usual variables are set, apart from Anthropic, whose key is used unasked. */
export function detectedVendors(env: Environment): DetectedVendor[] {
  return [...PROVIDERS].flatMap(([name, { vendor, keyVariable, detectedBy = [keyVariable], modelAdvice }]) => {
    const variable = name === "api" ? undefined : detectedBy.find((variable) => env[variable]?.trim())
    if (!variable) return []
    return { name, vendor, variable, needsModel: modelAdvice !== undefined || variable.endsWith("_BASE_URL") }
  })
}

/** The flags that send a review to the vendor. */
export function flagsFor({ name, needsModel }: DetectedVendor): string {
  return `--backend ${name}${needsModel ? " --model MODEL" : ""}`
}

/** Says how to use a vendor that was found but not chosen. */
export function unusedVendorAdvice(found: DetectedVendor): string {
  return `${found.variable} is set, but nothing is sent to ${found.vendor} unasked. To use it, add ${flagsFor(found)}`
}
