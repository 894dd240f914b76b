import { setDefaultTimeout } from "bun:test"
import { answer, finding, fixer } from "../support/model-server.ts"
import { sandboxTest } from "../support/sandbox.ts"
import { openReview } from "./story.ts"

setDefaultTimeout(40_000)

sandboxTest("a reproduction is shown folded, with its result before and after the fix", async () => {
  const script = ["# one", "# two", "# three", "# four", ". ./limit.sh", 'echo "limit is $limit"', '[ "$limit" -gt 0 ]']
  const zero = finding({ title: "A zero limit", path: "limit.sh", quote: "limit=0", reproduction: script.join("\n") })
  await using app = await openReview(
    { logic: [answer(zero), answer()], fixer: fixer([zero, "=0", "=30"]) },
    { shell: 'echo limit=0 > limit.sh; "$0" diff' },
  )
  await app.see("reproduction F1 fails (exit 1)", "4 more lines; o unfolds", /Output +limit is 0/)
  app.press("o")
  await app.see(". ./limit.sh")
  app.press("af")
  await app.see("y apply")
  app.press("y")
  await app.see("Passed")
  app.press("[")
  await app.see(/F1.* ran +fixed/, "Before   limit is 0", "After    limit is 30")
})
