import { expect, test } from "bun:test"
import { shortNames } from "../../src/ui/text/location-column.ts"
import { answer, finding } from "../support/model-server.ts"
import { openReview, PLAN } from "./story.ts"

test.each([
  [
    ["src/a.ts", "lib/b.ts", "src/a.ts"],
    ["a.ts", "b.ts"],
  ],
  [
    ["src/web/a.ts", "src/api/a.ts", "a.ts"],
    ["web/a.ts", "api/a.ts", "a.ts"],
  ],
  [
    ["x/web/src/a.ts", "x/api/src/a.ts"],
    ["web/…/a.ts", "api/…/a.ts"],
  ],
  [
    ["p/x/a.ts", "p/y/a.ts", "q/x/a.ts", "y/a.ts"],
    ["p/x/a.ts", "p/y/a.ts", "q/…/a.ts", "y/a.ts"],
  ],
])("the files %j are called %j", (paths, names) => {
  expect([...shortNames(paths).values()]).toEqual(names)
})

test("two changed files of one name differ in a narrow table", async () => {
  const [web, api] = ["apps/web/src/configuration.ts", "apps/api/src/configuration.ts"]
  const found = [
    finding({ title: "The port is taken", path: web, quote: "port = 80" }),
    finding({ title: "Nobody may log in", path: api, quote: "users = 0" }),
  ]
  await using app = await openReview(
    { logic: [answer(...found)] },
    {
      files: { [web]: "", [api]: "" },
      shell: `echo 'port = 80' > ${web}; echo 'users = 0' > ${api}; exec "$0" diff HEAD`,
      size: [80, 24],
    },
  )
  await app.see(/The port is taken +web\/…\/conf.*:1/, /Nobody may log in +api\/…\/conf.*:1/)
})

test("with no model the header's trend ends with the last round", async () => {
  const files = { "plan.md": `${PLAN}\nModify \`src/photo.ts\`.\n`, "src/photos.ts": "" }
  const env = { EDITOR: `sh -c 'sed "s/photo.ts/photos.ts/" "$2" > new; mv new "$2"' editor` }
  await using app = await openReview(null, { files, env })
  await app.see("blocking 1", "accepted by screening")
  app.press("de")
  await app.see("done by hand", "+1%")
  app.press("f")
  await app.see("blocking 1 → 0")
})
