import { expect, test } from "bun:test"
import { COMMAND_NAMES, COMMANDS } from "../../src/cli/commands.ts"
import { FLAGS } from "../../src/cli/flags.ts"
import { help } from "../../src/cli/help.ts"
import { parse } from "../../src/cli/parse.ts"
import { UserError } from "../../src/engine/base/errors.ts"
import { DEFAULT_MAX_COST_USD } from "../../src/engine/schema/settings.ts"

const parsed = (line: string) => parse(line.split(" "))

test.each([
  ["plan.md", { command: "review", operand: "plan.md", flags: {} }],
  ["-", { command: "review", operand: "-" }],
  ["--json check plan.md", { command: "check", operand: "plan.md", flags: { json: true } }],
  ["review check", { command: "review", operand: "check" }],
  ["-- --odd.md", { operand: "--odd.md" }],
  ["p.md --max-cost=$2.5 --max-rounds 3", { flags: { "max-cost": 2.5, "max-rounds": 3 } }],
  ["p.md --reviewers a,b, --reviewers b,c", { flags: { reviewers: ["a", "b", "c"] } }],
  ["resume --answer 2 --answer no", { operand: undefined, flags: { answer: ["2", "no"] } }],
  ["help undo", { command: "undo", isNamed: true, flags: { help: true } }],
  ["check --nonsense -h", { command: "check", flags: { help: true } }],
])("%s is understood", (line, expected) => {
  expect(parsed(line)).toMatchObject(expected)
})

test.each([
  ["p.md --max-round 2", "There is no flag --max-round. Did you mean --max-rounds?"],
  ["p.md --jsno", "Did you mean --json?"],
  ["p.md --cost 2", "Did you mean --max-cost?"],
  ["p.md -x", "There is no flag -x."],
  ["p.md --constructor", "There is no flag --constructor."],
  ["check p.md --fix", "--fix does not go with check. It is a flag of: review, draft, diff, implement, resume."],
  ["p.md --max-rounds lots", '--max-rounds needs a whole number from 1 up, not "lots".'],
  ["p.md --max-rounds 0", 'not "0"'],
  ["p.md --max-rounds 1.5", 'not "1.5"'],
  ["p.md --max-cost -1", 'not "-1"'],
  ["p.md --max-cost Infinity", 'not "Infinity"'],
  ["p.md --model --json", "--model needs a model's id."],
  ["p.md --spec", "--spec needs a file."],
  ["p.md --reviewers ,", "--reviewers needs names"],
  ["p.md --fix=false", '--fix needs no value, not "false".'],
  ["p.md --format markdwon", 'Did you mean "markdown"?'],
  ["p.md --json --format text", "contradict"],
  ["chekc p.md", 'Did you mean "check"?'],
  ["frobnicate p.md", '"frobnicate" is neither a command nor a file'],
  ["p.md check", "The command comes first: review-tui check p.md"],
  ["a.md b.md", '"b.md" is one argument too many'],
  ["runs 7f3a", '"7f3a" is one argument too many'],
])("%s is refused by name", (line, message) => {
  expect(() => parsed(line)).toThrow(UserError)
  expect(() => parsed(line)).toThrow(message)
})

test("the help lists every command, and each command its own flags", () => {
  for (const name of COMMAND_NAMES) {
    expect(help(undefined)).toContain(`  ${name} `)
    expect(help(name).match(/(?<=^ {2}--)[\w-]+/gm) ?? []).toEqual([...COMMANDS[name].flags])
  }
  expect(FLAGS["max-cost"].help).toContain(`default: ${DEFAULT_MAX_COST_USD}`)
})

test("the manual names every command and flag", async () => {
  const manual = await Bun.file(`${import.meta.dir}/../../docs/commands.md`).text()
  for (const name of COMMAND_NAMES) expect(manual).toContain(`\`${name}`)
  for (const name of Object.keys(FLAGS)) expect(manual).toContain(`\`--${name}`)
})

test.each(["undo", "runs", "status", "doctor", "eval"])("%s neither offers SARIF nor takes it", (command) => {
  expect(help(command)).toContain("--format text|markdown|json ")
  expect(() => parsed(`${command} --format sarif`)).toThrow("Use --format text, markdown or json.")
})
