import type { Backend, BackendInfo } from "../engine/agents/backend.ts"

/** Sends each role to its own back end, and every other role to `usual`. */
export function router(usual: Backend, byRole: ReadonlyMap<string, Backend>): Backend {
  return {
    describe(role, family) {
      if (role !== undefined) return (byRole.get(role) ?? usual).describe(role, family)
      const info = usual.describe(role, family)
      const label = ({ name, model }: BackendInfo): string => `${name} ${model}`
      const all = [...byRole].map(([name, backend]) => backend.describe(name, family))
      const others = new Map(all.map((other) => [label(other), other]))
      others.delete(label(info))
      return others.size > 0 ? { ...info, others: [...others.values()] } : info
    },
    run: (call, hooks) => (byRole.get(call.role) ?? usual).run(call, hooks),
  }
}
