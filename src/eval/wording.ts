import { count } from "../engine/base/text/printable.ts"
import type { Arm } from "./arms/arm.ts"
import type { ReportedResult } from "./report.ts"

export const ARM_NAMES: Record<Arm, string> = { checks: "Checks", plain: "Plain prompt", review: "First round" }

export function outOf({ caught, defects }: { caught: number; defects: number }): string {
  return defects === 0 ? "-" : `${caught} of ${defects}`
}

export function describeSet(folder: string | null, defectsOfCases: number[]): string {
  const sound = defectsOfCases.filter((defects) => defects === 0).length
  const defects = defectsOfCases.reduce((sum, more) => sum + more, 0)
  const size = `${count(defectsOfCases.length, "case")}, ${sound} sound, with ${count(defects, "defect")}`
  return `${folder ?? "The bundled, model-written set"}: ${size}`
}

export function describeAgents(agents: { backend: string; model: string; effort: string | null }[]): string {
  const labels = agents.map(
    ({ backend, model, effort }) => `${model} on ${backend}${effort ? `, ${effort} effort` : ""}`,
  )
  return [...new Set(labels)].join(" + ")
}

export function describeResult(result: ReportedResult): string {
  if (result.status !== "finished") return result.status
  const { caught, missed, false_blocking } = result
  const defects = caught.length + missed.length
  const wrong = false_blocking.length > 0 ? [`${false_blocking.length} false`] : []
  return [...(defects > 0 ? [outOf({ caught: caught.length, defects })] : []), ...wrong].join(", ") || "none false"
}
