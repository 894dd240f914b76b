import type { Backend, BackendInfo } from "../engine/schema/backend.ts"

/** Sends each role to its own back end, and every other role to `usual`. */
export function router(usual: Backend, byRole: ReadonlyMap<string, Backend>): Backend {
  const backendOf = (role = ""): Backend => byRole.get(role) ?? usual
  return {
    describe(role, size) {
      const info = backendOf(role).describe(role, size)
      const label = ({ name, model }: BackendInfo): string => `${name} ${model}`
      const all = [undefined, ...byRole.keys()].map((other) => backendOf(other).describe(other, size))
      const others = new Map(all.map((other) => [label(other), other]))
      others.delete(label(info))
      return others.size > 0 ? { ...info, others: [...others.values()] } : info
    },
    run: (call, hooks) => backendOf(call.role).run(call, hooks),
  }
}
