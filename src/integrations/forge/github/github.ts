import type { Forge, LineRange, PostedComment, RepositoryAddress } from "../forge.ts"
import { ForgeError } from "../forge.ts"
import { type Client, createClient } from "./client.ts"
import type { Credentials } from "./credentials.ts"

const PULL = "/repos/{owner}/{repo}/pulls/{pull_number}"
const COMMIT_ID = /^[\da-f]{40,64}$/
const PROJECT_ROLES = ["OWNER", "MEMBER", "COLLABORATOR"]

// The REST API does not say whether a thread is resolved.
const THREADS = `query ($owner: String!, $repo: String!, $pull_number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $pull_number) {
      reviewThreads(first: 100, after: $after) {
        nodes { isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`

interface ThreadsPage {
  nodes: { isResolved: boolean; comments: { nodes: { id: string }[] } }[]
  pageInfo: { hasNextPage: boolean; endCursor: string | null }
}
type ThreadsAnswer = { repository: { pullRequest: { reviewThreads: ThreadsPage } } }
type PullParameters = { owner: string; repo: string; pull_number: number }

/** Connects to a repository on github.com or GitHub Enterprise. */
export function gitHub(address: RepositoryAddress, credentials: Credentials, onWait: (message: string) => void): Forge {
  const client = createClient(credentials, onWait)
  const [owner = "", repo = ""] = address.repository.split("/")
  const at = (number: number): PullParameters => ({ owner, repo, pull_number: number })
  return {
    token: credentials.token,

    async pullRequest(number) {
      const { data } = await client.request(`GET ${PULL}`, at(number))
      const { base, head, title, body, html_url: url } = data
      if (!COMMIT_ID.test(base?.sha) || !COMMIT_ID.test(head?.sha)) {
        throw new ForgeError(`${credentials.apiUrl} did not answer with a pull request. Check GITHUB_API_URL.`)
      }
      return {
        ref: { ...address, number, url, title, description: body ?? "", base: base.sha, head: head.sha },
        // The head has no repository once its fork is deleted.
        isFromFork: head.repo?.full_name !== base.repo.full_name,
        isOpen: data.state === "open",
        author: data.user?.login,
        cloneUrl: base.repo.clone_url,
        headRef: `refs/pull/${number}/head`,
        baseRef: `refs/heads/${base.ref}`,
      }
    },

    async numberOfBranch(from, branch) {
      const parameters = { owner, repo, state: "open", head: `${from}:${branch}` } as const
      const { data } = await client.request("GET /repos/{owner}/{repo}/pulls", parameters)
      return data.find(({ head }) => head.ref === branch)?.number
    },

    async commentableLines(number) {
      const files = await client.paginate(`GET ${PULL}/files`, { ...at(number), per_page: 100 })
      return new Map(files.map(({ filename, patch = "" }) => [filename, rangesOf(patch)]))
    },

    comments: (number) => listComments(client, at(number)),

    async submitReview(number, { commit, body, comments }) {
      const { data } = await client.request(`POST ${PULL}/reviews`, {
        ...at(number),
        commit_id: commit,
        event: "COMMENT",
        body,
        comments: comments.map(({ path, lines: { start, end }, body }) => ({
          path,
          body,
          line: end,
          side: "RIGHT",
          ...(start < end && { start_line: start, start_side: "RIGHT" }),
        })),
      })
      return data.html_url
    },

    async editComment(number, { kind, id }, body) {
      if (kind === "review")
        await client.request(`PUT ${PULL}/reviews/{review_id}`, { ...at(number), review_id: id, body })
      else
        await client.request("PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}", {
          owner,
          repo,
          comment_id: id,
          body,
        })
    },
  }
}

/** Reads the new lines of each hunk from a patch's headers. A file that is binary or very large has no patch. */
function rangesOf(patch: string): LineRange[] {
  return [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].map(([, start, length = 1]) => ({
    start: Number(start),
    end: Number(start) + Number(length) - 1,
  }))
}

async function listComments(client: Client, pull: PullParameters): Promise<PostedComment[]> {
  const reviews = await client.paginate(`GET ${PULL}/reviews`, { ...pull, per_page: 100 })
  const inline = await client.paginate(`GET ${PULL}/comments`, { ...pull, per_page: 100 })
  if (reviews.length + inline.length === 0) return []
  // An app's token, such as that of GitHub Actions, may not ask who it is. Its comments are those of a bot.
  const self = await client.request("GET /user").catch((error: ForgeError) => {
    if (error.refusal !== "denied") throw error
    return undefined
  })
  const resolved = inline.length > 0 ? await resolvedThreads(client, pull) : new Set()
  const convert = (kind: PostedComment["kind"], posted: (typeof reviews | typeof inline)[number]): PostedComment => ({
    kind,
    id: Number(posted.id),
    body: posted.body ?? "",
    author: posted.user?.login,
    isOwn: self ? posted.user?.login === self.data.login : posted.user?.type === "Bot",
    isFromProject: posted.user?.type === "Bot" || PROJECT_ROLES.includes(posted.author_association),
    isResolved: resolved.has(posted.node_id),
  })
  return [
    ...reviews.filter(({ state }) => state !== "PENDING").map((review) => convert("review", review)),
    ...inline.filter((comment) => !comment.in_reply_to_id).map((comment) => convert("inline", comment)),
  ]
}

/** Lists the first comments of the resolved threads. A failure is ignored: it can only cost an edit to such a thread. */
async function resolvedThreads(client: Client, pull: PullParameters): Promise<Set<string>> {
  const ids = new Set<string>()
  let after: string | null = null
  do {
    const answer: ThreadsAnswer | undefined = await client
      .graphql<ThreadsAnswer>(THREADS, { ...pull, after })
      .catch(() => undefined)
    const page: ThreadsPage | undefined = answer?.repository?.pullRequest?.reviewThreads
    for (const { isResolved, comments } of page?.nodes ?? []) {
      if (isResolved && comments.nodes[0]?.id) ids.add(comments.nodes[0].id)
    }
    after = page?.pageInfo?.hasNextPage ? page.pageInfo.endCursor : null
  } while (after)
  return ids
}
