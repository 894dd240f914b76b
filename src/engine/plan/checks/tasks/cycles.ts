export type Edge<T> = { from: T; to: T }

/** Finds one short cycle in each strongly connected component. It does not recurse, so chains may be of any length. */
export function cyclesOf<T, E extends Edge<T>>(edges: readonly (E & Edge<T>)[]): E[][] {
  const out = Map.groupBy(edges, ({ from }) => from)
  const into = Map.groupBy(edges, ({ to }) => to)
  // Kosaraju's algorithm: in reverse finishing order, the unassigned nodes that reach a root form its component.
  const components = new Map<T, T>()
  for (const root of finishingOrder(out).reverse()) {
    const pending = [root]
    for (const node of pending) {
      if (components.has(node)) continue
      components.set(node, root)
      for (const { from } of into.get(node) ?? []) pending.push(from)
    }
  }
  const inner = edges.filter(({ from, to }) => components.get(from) === components.get(to))
  return [...Map.groupBy(inner, ({ from }) => components.get(from)).values()].map((component) =>
    shortestCycle<T, E>(component),
  )
}

function finishingOrder<T>(out: ReadonlyMap<T, Edge<T>[]>): T[] {
  const order: T[] = []
  const seen = new Set<T>()
  const stack = [...out.keys()].map((node) => ({ node, isLeaving: false }))
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isLeaving) order.push(top.node)
    if (seen.has(top.node)) continue
    seen.add(top.node)
    stack.push({ node: top.node, isLeaving: true })
    for (const { to } of out.get(top.node) ?? []) stack.push({ node: to, isLeaving: false })
  }
  return order
}

function shortestCycle<T, E extends Edge<T>>(component: E[]): E[] {
  const [first] = component
  if (!first) return []
  const out = Map.groupBy(component, ({ from }) => from)
  const reachedBy = new Map<T, E>([[first.to, first]])
  for (const node of reachedBy.keys()) {
    for (const edge of out.get(node) ?? []) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge)
  }
  const back: E[] = []
  for (let edge = reachedBy.get(first.from); edge && edge !== first; edge = reachedBy.get(edge.from)) back.push(edge)
  return [first, ...back.reverse()]
}
