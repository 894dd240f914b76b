import { type ConfigureOptions, configure } from "../config/configure.ts"
import { detectedVendors, unusedVendorAdvice } from "../config/vendors.ts"
import { note } from "../report/output.ts"

/**
 * Returns the settings and the back end for a run. If there is no back end but the environment holds a vendor's key,
 * a user at a terminal is asked whether to use it, and anyone else is told the flag.
 */
export async function configureRun(options: ConfigureOptions): ReturnType<typeof configure> {
  const chosen = await configure(options)
  const vendors = chosen.backend ? [] : detectedVendors(options.env)
  if (vendors.length === 0) return chosen
  const canAsk = options.given.interactive && process.stdin.isTTY
  const backend = canAsk ? await (await import("./offer-vendor.ts")).offerVendor(vendors, options.env) : undefined
  if (backend) return configure({ ...options, given: { ...options.given, backend } })
  if (!canAsk) for (const vendor of vendors) note(unusedVendorAdvice(vendor))
  return chosen
}
