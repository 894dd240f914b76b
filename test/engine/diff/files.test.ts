import { expect, test } from "bun:test"
import {
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { makeRepo } from "../../support/repo.ts"
import { change, head, lines } from "./change.ts"

test("renames, deletions, modes and links are told apart, and git's own data is not touched", async () => {
  await using repo = await makeRepo({
    "moved.ts": lines(20),
    "gone.ts": "guard()\n",
    "run.sh": "true\n",
    "touched.ts": "same\n",
  })
  renameSync(join(repo.root, "moved.ts"), join(repo.root, "here.ts"))
  repo.write({ "here.ts": `${lines(20)}more\n`, "empty.py": "" })
  rmSync(join(repo.root, "gone.ts"))
  chmodSync(join(repo.root, "run.sh"), 0o755)
  utimesSync(join(repo.root, "touched.ts"), 1, 1)
  writeFileSync(join(repo.home, "private.txt"), "behind the link\n")
  symlinkSync(join(repo.home, "private.txt"), join(repo.root, "link"))
  const state = () => [readFileSync(join(repo.root, ".git/index")), repo.git("count-objects")]
  const before = state()

  const { files, context, snapshot, target } = await change(repo.root)
  expect(files.map(({ path, status, from }) => [path, status, from])).toEqual([
    ["empty.py", "added", null],
    ["gone.ts", "deleted", null],
    ["here.ts", "renamed", "moved.ts"],
    ["link", "added", null],
    ["run.sh", "modified", null],
  ])
  expect(context).toContain("21\t+more")
  expect(context).toContain("\t-guard()")
  expect(context).toContain("mode 100644 became 100755")
  expect(context).not.toContain("behind the link")
  expect(state()).toEqual(before)
  repo.git("add", "--all")
  repo.git("switch", "-qc", "feature")
  repo.commit()
  expect((await target.read()).sha256).toBe(snapshot.sha256)
})

test("any file name is read, committed or not", async () => {
  const names = [
    "a b.ts",
    "-rf",
    "naïve/日本.ts",
    'q"uote.ts',
    "new\nline.ts",
    "tab\t.ts",
    "*.ts",
    ":(top)x",
    "b\\s.ts",
  ]
  await using repo = await makeRepo()
  repo.write(Object.fromEntries(names.map((name, at) => [name, `content ${at}\n`])))
  const wanted = names.map((path, at) => ({ path, text: `content ${at}\n` })).sort((a, b) => (a.path < b.path ? -1 : 1))
  const { snapshot, target } = await change(repo.root)
  expect(snapshot.documents).toEqual(wanted)
  for (const name of names) {
    expect([target.canonical(name, snapshot), target.refuseEdit(name, snapshot)]).toEqual([name, undefined])
  }
  repo.commit()
  repo.commit()
  expect((await change(repo.root, "HEAD~1^!")).snapshot.documents).toEqual(wanted)
})

test.if(process.platform === "linux")("a name that is not UTF-8 is read", async () => {
  await using repo = await makeRepo()
  writeFileSync(Buffer.from(`${repo.root}/caf\xe9.ts`, "latin1"), "inside\n")
  expect((await change(repo.root)).context).toContain("+inside")
})

test("git's settings neither shape the patch nor run a program", async () => {
  await using repo = await makeRepo({ "a.ts": lines(30), ".gitattributes": "*.ts diff=own filter=own\n*.js -diff\n" })
  repo.write({ "a.ts": lines(30).replace("= 15", "= 51"), "b.js": "\n--- a\n++ b\nno line end" })
  const plain = await change(repo.root)
  const ran = join(repo.home, "ran")
  const programs = ["diff.external", "diff.own.textconv", "filter.own.clean", "filter.own.smudge", "core.fsmonitor"]
  const settings = [
    ...programs.map((key) => [key, `touch ${ran}; cat`]),
    ...["diff.noprefix", "diff.mnemonicPrefix", "diff.suppressBlankEmpty", "filter.own.required"].map((k) => [
      k,
      "true",
    ]),
    ["color.ui", "always"],
    ["diff.context", "0"],
    ["status.showUntrackedFiles", "no"],
  ]
  for (const [key, value] of settings) repo.git("config", key, value)
  expect((await change(repo.root)).snapshot).toEqual(plain.snapshot)
  await change(repo.root, "HEAD^!")
  expect(plain.context).toContain("\t-export const value15 = 15\n16\t+export const value15 = 51")
  expect(plain.context).toContain("1\t+\n2\t+--- a\n3\t+++ b\n4\t+no line end")
  expect(existsSync(ran)).toBe(false)
})

test("line ends and encodings are read as text", async () => {
  const wide = (text) => Buffer.from(`\ufeff${text}`, "utf16le")
  await using repo = await makeRepo({ "dos.ts": "a\r\nb\r\n", "wide.cs": wide("a\nb\n"), "ends.ts": "a\n" })
  repo.write({ "dos.ts": "a\r\nc\r\n", "wide.cs": wide("a\nc\n"), "ends.ts": "a\r\n" })
  const { files } = await change(repo.root)
  const hunks = [{ start: 1, lines: [" a", "-b", "+c"] }]
  expect(files).toMatchObject([{ hunks }, { hunks: [], note: "only line ends or encoding changed" }, { hunks }])
})

test("whatever is left out is listed with its reason, and no secret is shown", async () => {
  await using repo = await makeRepo({
    id_rsa: `SECRET\n${lines(9)}`,
    "own.go": "package own\n",
    ".gitattributes": "api/* linguist-generated\n",
    ".gitignore": "ignored/\n",
  })
  renameSync(join(repo.root, "id_rsa"), join(repo.root, "innocent.txt"))
  const mark = "// Code generated by a tool. DO NOT EDIT.\n"
  repo.write({
    ".env": "KEY=SECRET\n",
    ".env.example": "KEY=\n",
    deploy: "-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\n",
    "logo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]),
    "package-lock.json": "{}\n",
    "app.min.js": "x\n",
    "api/client.ts": "x\n",
    "made.go": mark,
    "own.go": `${mark}package own\n`,
    "huge.csv": "1,2\n".repeat(300_000),
    "bundle.js": "x".repeat(60_000),
    "ignored/x.ts": "x\n",
  })
  const { paths, omitted, context, target, snapshot } = await change(repo.root)
  expect(paths).toEqual([".env.example", "own.go"])
  expect(omitted).toEqual({
    ".env": "may hold secrets",
    deploy: "may hold secrets",
    "innocent.txt": "may hold secrets",
    "logo.png": "binary",
    "package-lock.json": "lock file",
    "app.min.js": "generated",
    "api/client.ts": "generated",
    "made.go": "generated",
    "bundle.js": "minified",
    "huge.csv": "over the size limit of 1 MB",
  })
  expect(context).not.toContain("SECRET")
  const unseen = [".env", "made.go", "yarn.lock", "ignored/x.ts", ".git/config", "../outside.ts"]
  expect(unseen.filter((path) => !target.refuseEdit(path, snapshot))).toEqual([])
  expect(target.refuseEdit("src/new.ts", snapshot)).toBeUndefined()
})

test("submodules and nested repositories are listed, and neither read nor edited", async () => {
  await using repo = await makeRepo()
  for (const name of ["module", "nested"]) {
    repo.write({ [`${name}/inner.ts`]: "inner\n" })
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Begin"],
    ])
      repo.git("-C", name, ...args)
  }
  repo.git("update-index", "--add", "--cacheinfo", `160000,${head(repo)},module`)
  repo.git("commit", "-qm", "Add a module")
  repo.write({ "a.ts": "a\n" })
  const { paths, omitted, target, snapshot } = await change(repo.root)
  expect([paths, omitted]).toEqual([["a.ts"], { module: "submodule", nested: "nested repository" }])
  expect(target.refuseEdit("module/inner.ts", snapshot)).toContain("belongs to the repository in module")
})

test("a file that became a folder, or left only the index, is shown as it is on disk", async () => {
  await using repo = await makeRepo({ thing: "a file\n", "kept.ts": "kept\n" })
  rmSync(join(repo.root, "thing"))
  repo.write({ "thing/index.ts": "in a folder\n" })
  repo.git("rm", "-q", "--cached", "kept.ts")
  const { files } = await change(repo.root)
  expect(files.map(({ path, status }) => `${path} ${status}`)).toEqual(["thing deleted", "thing/index.ts added"])
})

test("a sparse checkout hides none of the branch, and shows no deletions", async () => {
  await using repo = await makeRepo({ "here/a.ts": "a\n", "far/old.ts": "old\n" })
  repo.git("switch", "-qc", "feature")
  repo.commit({ "far/b.ts": "b\n" })
  repo.git("sparse-checkout", "set", "--sparse-index", "here")
  expect((await change(repo.root)).snapshot.documents).toEqual([{ path: "far/b.ts", text: "b\n" }])
})

test("with autocrlf, a fresh checkout has no changes", async () => {
  await using repo = await makeRepo({ "a.ts": "a\nb\n" })
  repo.git("config", "core.autocrlf", "true")
  rmSync(join(repo.root, "a.ts"))
  repo.git("restore", "a.ts")
  utimesSync(join(repo.root, "a.ts"), 1, 1)
  expect([repo.read("a.ts"), (await change(repo.root)).paths]).toEqual(["a\r\nb\r\n", []])
})
