import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { modelFinder, modelsNamedIn } from "../anthropic/model-names.ts"
import { addressIn, keyIn } from "../api/endpoint.ts"
import type { ProviderDefinition } from "../api/provider.ts"
import { vendorModel } from "../api/vendor-model.ts"

const withoutSlash = (address: string): string => address.replace(/\/+$/, "")

/** Checks a region, which becomes part of the host's name. */
function checkedRegion(region: string): string {
  if (/^[a-z\d-]+$/.test(region.trim())) return region.trim()
  throw new UserError(`${JSON.stringify(region)} is not the name of a region. Correct the variable that holds it.`)
}

/** Reads the region of the active profile in AWS's own configuration, which the SDK does not do. */
function regionOfProfile({ AWS_CONFIG_FILE, AWS_PROFILE, HOME = "" }: Environment): string | undefined {
  try {
    const sections = readFileSync(AWS_CONFIG_FILE || join(HOME, ".aws/config"), "utf8").split(/^\[(?:profile +)?/m)
    const section = sections.find((text) => text.startsWith(`${AWS_PROFILE || "default"}]`))
    return section?.match(/^region *= *([\w-]+)/m)?.[1]
  } catch {
    return undefined
  }
}

/** Claude on Amazon Bedrock. */
export const BEDROCK: ProviderDefinition = {
  vendor: "Amazon Bedrock",
  keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
  addressVariable: "ANTHROPIC_BEDROCK_BASE_URL",
  detectedBy: ["AWS_BEARER_TOKEN_BEDROCK", "CLAUDE_CODE_USE_BEDROCK", "AWS_PROFILE", "AWS_ACCESS_KEY_ID"],
  loginAdvice: "Log in to AWS (aws sso login, AWS_PROFILE or AWS_ACCESS_KEY_ID) with access to Bedrock",
  findModel: modelFinder("global.anthropic."),
  findEndpoint(env, _model, key) {
    const region = checkedRegion(env.AWS_REGION || env.AWS_DEFAULT_REGION || regionOfProfile(env) || "us-east-1")
    const address = addressIn(env, "ANTHROPIC_BEDROCK_BASE_URL") ?? addressIn(env, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
    return {
      baseUrl: withoutSlash(address ?? `https://bedrock-runtime.${region}.amazonaws.com`),
      credential: key ?? keyIn(env, "AWS_BEARER_TOKEN_BEDROCK") ?? null,
      cloud: { region, isGateway: address !== undefined },
      models: modelsNamedIn(env),
    }
  },
  baseUrlOf: withoutSlash,
  load: async (endpoint, idleMs) => (await import("./bedrock.ts")).bedrockProvider(endpoint, idleMs),
}

function vertexHost(region: string): string {
  if (region === "global") return "aiplatform.googleapis.com"
  return ["us", "eu"].includes(region)
    ? `aiplatform.${region}.rep.googleapis.com`
    : `${region}-aiplatform.googleapis.com`
}

const findClaude = modelFinder()

/** Claude and Gemini on Google's Vertex AI. */
export const VERTEX: ProviderDefinition = {
  vendor: "Vertex AI",
  keyVariable: "CLOUDSDK_AUTH_ACCESS_TOKEN",
  addressVariable: "ANTHROPIC_VERTEX_BASE_URL",
  detectedBy: ["ANTHROPIC_VERTEX_PROJECT_ID", "CLAUDE_CODE_USE_VERTEX", "GOOGLE_CLOUD_PROJECT"],
  loginAdvice: "Run gcloud auth application-default login, and name the project in ANTHROPIC_VERTEX_PROJECT_ID",
  findModel: (named, size, endpoint) =>
    named?.startsWith("gemini") ? vendorModel(named, { vendor: "google" }) : findClaude(named, size, endpoint),
  findEndpoint(env, _model, key) {
    const region = checkedRegion(env.CLOUD_ML_REGION || env.GOOGLE_CLOUD_LOCATION || "global")
    const project = env.ANTHROPIC_VERTEX_PROJECT_ID || env.GOOGLE_CLOUD_PROJECT || undefined
    const address = addressIn(env, "ANTHROPIC_VERTEX_BASE_URL")
    return {
      baseUrl: withoutSlash(address ?? `https://${vertexHost(region)}/v1`),
      credential: key ?? keyIn(env, "CLOUDSDK_AUTH_ACCESS_TOKEN") ?? null,
      cloud: { region, project, isGateway: address !== undefined },
      models: modelsNamedIn(env),
    }
  },
  baseUrlOf: withoutSlash,
  load: async (endpoint, idleMs) => (await import("./vertex.ts")).vertexProvider(endpoint, idleMs),
}
