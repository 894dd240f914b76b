import type { Json } from "../../support/model-script.ts"

export const TOKEN = "dummy-token-for-github"
export const ME = { login: "reviewer", type: "User" }
const PAGE = 2

/** The new lines that a patch shows, hunk by hunk. */
function hunksOf(patch = "") {
  return patch
    .split(/^@@ -\S+ \+/m)
    .slice(1)
    .map((hunk) => {
      const shown = hunk
        .split("\n")
        .slice(1)
        .filter((line) => /^[ +]/.test(line))
      return shown.map((_, at) => Number.parseInt(hunk, 10) + at)
    })
}

/**
 * A loopback GitHub with one pull request, shop/exports#7. It pages every list, and like the real one refuses a whole
 * review for one comment outside the diff. `intercept` may answer a request in its place.
 */
export function startGitHub() {
  const state = {
    pull: {} as Json,
    files: [] as Json[],
    reviews: [] as Json[],
    comments: [] as Json[],
    resolved: [] as string[],
    user: ME as Json,
    requests: [] as string[],
    intercept: (_line: string, _serve: () => Response): Response | undefined => undefined,
  }
  const fail = (status: number, message: string) => Response.json({ message }, { status })
  let lastId = 0
  const stored = (item: Json) => ({ id: ++lastId, node_id: `node-${lastId}`, user: state.user, ...item })

  function page(url: URL, items: Json[]) {
    const number = Number(url.searchParams.get("page") ?? 1)
    url.searchParams.set("page", String(number + 1))
    const headers = number * PAGE < items.length ? { link: `<${url}>; rel="next"` } : undefined
    return Response.json(items.slice((number - 1) * PAGE, number * PAGE), { headers })
  }

  function review({ comments = [], ...body }: Json) {
    const isPlaced = ({ path, line, start_line = line }: Json) =>
      hunksOf(state.files.find(({ filename }) => filename === path)?.patch).some(
        (lines) => lines.includes(line) && lines.includes(start_line),
      )
    if (!comments.every(isPlaced)) return fail(422, "Line could not be resolved")
    if ([body, ...comments].some((one) => !one.body || one.body.length > 65_536)) return fail(422, "Body is invalid")
    state.reviews.push(stored({ ...body, state: "COMMENTED", html_url: "https://example.com/review" }))
    state.comments.push(...comments.map(stored))
    return Response.json(state.reviews.at(-1))
  }

  function threads(after: number) {
    const nodes = state.comments
      .slice(after, after + PAGE)
      .map(({ node_id: id }) => ({ isResolved: state.resolved.includes(id), comments: { nodes: [{ id }] } }))
    const pageInfo = { hasNextPage: after + PAGE < state.comments.length, endCursor: String(after + PAGE) }
    return Response.json({ data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } })
  }

  function route(line: string, url: URL, body: Json): Response {
    const edit = (items: Json[]) => {
      const item = items.find(({ id }) => line.endsWith(`/${id}`))
      return item ? Response.json(Object.assign(item, body)) : fail(404, "Not Found")
    }
    const isBranch = url.searchParams.get("head") === `shop:${state.pull.head.ref}`
    const routes: Record<string, () => Response> = {
      "GET /api/v3/user": () => (state.user.type === "Bot" ? fail(403, "Not for apps") : Response.json(state.user)),
      "POST /api/graphql": () => threads(Number(body.variables.after)),
      "GET pulls": () => Response.json(isBranch ? [state.pull] : []),
      "GET pulls/7": () => Response.json(state.pull),
      "GET pulls/7/files": () => page(url, state.files),
      "GET pulls/7/reviews": () => page(url, state.reviews),
      "GET pulls/7/comments": () => page(url, state.comments),
      "POST pulls/7/reviews": () => review(body),
      "PUT pulls/7/reviews/ID": () => edit(state.reviews),
      "PATCH pulls/comments/ID": () => edit(state.comments),
    }
    return routes[line.replace(/(?<=(reviews|comments)\/)\d+$/, "ID")]?.() ?? fail(404, "Not Found")
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const url = new URL(request.url)
      const line = `${request.method} ${url.pathname.replace("/api/v3/repos/shop/exports/", "")}`
      const body = request.method === "GET" ? undefined : await request.json()
      state.requests.push(line)
      const given = request.headers.get("authorization")
      if (given && given !== `token ${TOKEN}`) return fail(401, "Bad credentials")
      const serve = () => route(line, url, body)
      return state.intercept(line, serve) ?? serve()
    },
  })
  return Object.assign(state, {
    env: { GITHUB_API_URL: `${server.url}api/v3`, GITHUB_REPOSITORY: "shop/exports", GITHUB_TOKEN: TOKEN },
    [Symbol.asyncDispose]: async () => void server.stop(true),
  })
}
