export type Edge<T> = { from: T; to: T }

/** A shortest cycle through each knot of the graph. Nothing recurses, so a chain may have any length. */
export function cyclesOf<T, E extends Edge<T>>(edges: readonly (E & Edge<T>)[]): E[][] {
  const out = Map.groupBy(edges, ({ from }) => from)
  const into = Map.groupBy(edges, ({ to }) => to)
  // Kosaraju: in reverse order of finishing, what reaches a node and is not yet taken is its knot.
  const knots = new Map<T, T>()
  for (const root of finishingOrder(out).reverse()) {
    const pending = [root]
    for (const node of pending) {
      if (knots.has(node)) continue
      knots.set(node, root)
      for (const { from } of into.get(node) ?? []) pending.push(from)
    }
  }
  const inner = edges.filter(({ from, to }) => knots.get(from) === knots.get(to))
  return [...Map.groupBy(inner, ({ from }) => knots.get(from)).values()].map((knot) => shortestCycle<T, E>(knot))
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

function shortestCycle<T, E extends Edge<T>>(knot: E[]): E[] {
  const [first] = knot
  if (!first) return []
  const out = Map.groupBy(knot, ({ from }) => from)
  const reachedBy = new Map<T, E>([[first.to, first]])
  for (const node of reachedBy.keys()) {
    for (const edge of out.get(node) ?? []) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge)
  }
  const back: E[] = []
  for (let edge = reachedBy.get(first.from); edge && edge !== first; edge = reachedBy.get(edge.from)) back.push(edge)
  return [first, ...back.reverse()]
}
