import { prompt } from "../../engine/base/prompts.ts"
import { TOOLS } from "../../engine/tools/catalogue.ts"
import { jsonSchemaOf } from "../../engine/tools/inputs.ts"
import { PROTOCOL_NAMES, PROTOCOLS, type ProtocolName } from "../providers.ts"
import type { ApiOptions } from "./backend.ts"
import { classifyFault, isWrongPath } from "./faults.ts"
import { chooseModel, type Model } from "./model.ts"
import type { ProviderFault, ResponseEnd } from "./provider.ts"

const OUTPUT_TOKENS = 256
const IDLE_MS = 60_000

/** What one tiny request showed. A `problem` would stop a review, and a `doubt` might. */
export interface ProbeResult {
  problem?: string
  doubt?: string
}

/** Sends one tiny request, without retries. If the path is wrong, it tries the other protocols at the same address. */
export async function probeServer(options: ApiOptions): Promise<ProbeResult> {
  const model = { ...chooseModel(options.definition, options), maxOutputTokens: OUTPUT_TOKENS }
  const outcome = await ask(options, model)
  if ("stop" in outcome) {
    return outcome.stop === "text" ? { doubt: `${model.id} answered, but called no tool, which a review needs.` } : {}
  }
  const spoken = isWrongPath(outcome) ? await otherProtocol(options, model) : undefined
  if (spoken) {
    const { table } = options.endpoint
    const where = table ? `in [${table}]` : "with its base_url in a [backends.NAME] table"
    const flag = table || spoken === "messages" ? "" : ", or use OPENAI_BASE_URL with --backend openai"
    return { problem: `The server speaks another protocol. Set protocol = "${spoken}" ${where}${flag}.` }
  }
  const fault = classifyFault(outcome, model, options)
  const said = "cause" in fault ? `The request failed: ${fault.cause}.` : fault.message
  // The messages are worded for a run, which can be resumed or followed by a probe.
  return { problem: said.replace(/, (then resume|or run review-tui doctor --probe)| \(try review-tui [^)]*\)/, "") }
}

async function otherProtocol(options: ApiOptions, model: Model): Promise<ProtocolName | undefined> {
  if (options.endpoint.cloud || options.endpoint.profile) return undefined
  const address = options.endpoint.baseUrl
  for (const name of PROTOCOL_NAMES.filter((name) => PROTOCOLS[name] !== options.definition)) {
    const definition = PROTOCOLS[name]
    // The Messages API keeps `/v1` out of its base URL, and the others keep it in.
    const baseUrl = definition.baseUrlOf(options.definition === PROTOCOLS.messages ? `${address}/v1` : address)
    // A table's name keeps the headers in other vendors' variables out of the request.
    const endpoint = { baseUrl, credential: options.endpoint.credential, table: options.name }
    if ("stop" in (await ask({ ...options, definition, endpoint }, model))) return name
  }
  return undefined
}

async function ask({ definition, endpoint, timing }: ApiOptions, model: Model): Promise<ResponseEnd | ProviderFault> {
  const provider = await definition.load(endpoint, timing?.idle ?? IDLE_MS)
  const tools = [{ name: "finish", description: TOOLS.finish.description, schema: jsonSchemaOf(TOOLS.finish.input) }]
  const request = { model, system: "", shared: [], instructions: prompt("probe"), tools, webSearch: false, history: [] }
  for await (const event of provider.stream(request, new AbortController().signal)) {
    if (event.type === "end") return event
    if (event.type === "fault") return event.fault
  }
  return { kind: "bad-response", message: "the stream was cut short" }
}
