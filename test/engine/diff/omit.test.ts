import { expect, test } from "bun:test"
import { generateKeyPairSync } from "node:crypto"
import { makeRepo } from "../../support/repo.ts"
import { change, lines } from "./change.ts"

test("a private key is left out wherever it stands in a file, and code about keys is not", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" })
  const holders = {
    "cloud.json": JSON.stringify({ private_key: key }),
    "bundle.crt": `Bag Attributes\n${key}`,
    "values.yaml": `tls: |\n${key.replace(/^/gm, "    ")}`,
    "locked.txt": `Old\n${key.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n")}`,
    "Key.java": `String key = "${key.trim().replaceAll("\n", '\\n" +\n  "')}";\n`,
  }
  await using repo = await makeRepo()
  repo.write({ ...holders, "parse.ts": `const header = "${key.split("\n")[0]}"\n${lines(3)}` })
  const { paths, omitted } = await change(repo.root)
  expect([paths, Object.keys(omitted)]).toEqual([["parse.ts"], Object.keys(holders).sort()])
})

test("a change cannot exempt an existing file by an attribute or a move", async () => {
  await using repo = await makeRepo({ "auth.ts": "a\n", "moved.ts": lines(5), "old.ts": "o\n" })
  repo.commit({ ".gitattributes": "old.ts linguist-generated\n" })
  repo.git("switch", "-qc", "feature")
  repo.write({ "dist/keep.js": "k\n" })
  repo.git("mv", "moved.ts", "dist/moved.ts")
  repo.commit({ ".gitattributes": "/*.ts linguist-generated\n", "auth.ts": "b\n", "old.ts": "p\n", "new.ts": "n\n" })
  for (const range of [undefined, "main..feature"]) {
    const { paths, omitted } = await change(repo.root, range)
    expect(paths).toEqual([".gitattributes", "auth.ts", "dist/moved.ts"])
    expect(Object.keys(omitted)).toEqual(["dist/keep.js", "new.ts", "old.ts"])
  }
})

test("a range goes by the attributes of its own end", async () => {
  await using repo = await makeRepo()
  repo.commit({ "a.ts": "a\n", "b.ts": "b\n", ".gitattributes": "b.ts linguist-vendored\n" })
  repo.commit({ ".gitattributes": "a.ts linguist-generated\n" })
  expect((await change(repo.root, "HEAD~1^!")).omitted).toEqual({ "b.ts": "vendored" })
})

test("uncommitted work inside a submodule is listed", async () => {
  await using repo = await makeRepo({ "inner.ts": "inner\n" })
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.root, "the module")
  repo.commit()
  expect((await change(repo.root)).omitted).toEqual({})
  repo.write({ "the module/inner.ts": "edited\n" })
  expect((await change(repo.root)).omitted).toEqual({ "the module": "submodule" })
})

test.each(["--assume-unchanged", "--skip-worktree"])("a fix may not go where %s would hide it", async (flag) => {
  await using repo = await makeRepo({ "local.ts": "l\n", "other.ts": "o\n" })
  repo.git("update-index", flag, "local.ts")
  const { target, snapshot } = await change(repo.root)
  expect(target.refuseEdit("local.ts", snapshot)).toContain("overlook")
  expect(target.refuseEdit("other.ts", snapshot)).toBeUndefined()
})
