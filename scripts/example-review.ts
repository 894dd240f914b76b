// The scripted reviews of the example that the README's recording and the manual's examples show.
import { cpSync } from "node:fs"
import { join } from "node:path"
import { PROJECT } from "../test/support/cli.ts"
import {
  answer,
  finding,
  fixer,
  reply,
  type Script,
  type ToolCall,
  tool,
  verdict,
} from "../test/support/model-server.ts"
import { makeRepo, type Repo } from "../test/support/repo.ts"

const inFile = (source: string, quote: string) => [{ kind: "file", source, quote }]

const OWNER = finding({
  severity: "blocker",
  category: "red team",
  title: "Any signed-in user can move any booking",
  problem:
    "authorize only returns the x-user header. The owner is checked in cancel, which the new handler does not call.",
  scenario: "A colleague sends PATCH with the id from an invitation, and the meeting moves.",
  fix: "Answer 403 unless booking.owner is the user, as cancel does.",
  confidence: "high",
  line: 28,
  quote: "`authorize` already turns away everyone but the owner, so the handler needs no check of its own.",
  evidence: inFile("src/routes.ts", 'return request.headers.get("x-user")'),
})

const CLASH = finding({
  category: "pre-mortem",
  title: "A booking clashes with its own old slot",
  problem:
    "isFree looks at every booking in the room, the one being moved too. The commonest move overlaps its old time.",
  scenario: "Moving 10:00-11:00 to 10:15-11:15 in an empty room answers 409.",
  fix: "Give isFree an id to leave out, and pass booking.id.",
  line: 41,
  quote: "call the existing `isFree(booking.room, slot)`",
  evidence: inFile("src/bookings.ts", "other.room === room && overlaps(other.slot, slot)"),
})

const MAIL = finding({
  category: "completeness",
  title: "No task tells the guests the new time",
  problem: "The goal promises that guests are told, but no task sends a mail.",
  scenario: "The guests arrive at the old time.",
  fix: "Call sendMail from moveBooking.",
  line: 7,
  quote: "its guests are told the new time",
})

const UNTESTED = finding({
  severity: "minor",
  category: "testing",
  title: "The 409 answer is never tested",
  problem: "Task 5 covers 200, 400 and 404, but not a move into a taken slot.",
  fix: "Book a second slot, move into it and expect 409.",
  line: 47,
  quote: "move a booking to the next day and expect 200",
})

export async function exampleRepo(): Promise<Repo> {
  const repo = await makeRepo()
  cpSync(join(PROJECT, "examples/bookings"), repo.root, { recursive: true })
  repo.commit()
  return repo
}

const UNITS = finding({
  category: "claims",
  title: "The slot is built in milliseconds, not seconds",
  problem: "Date.parse gives milliseconds, but a Slot holds seconds, so the moved slot overlaps nothing.",
  scenario: "Two meetings get the same room, and the door code never works.",
  fix: "Use the existing parseSlot.",
  confidence: "high",
  line: 35,
  quote: "`{ start: Date.parse(from), end: Date.parse(to) }`",
  evidence: inFile("src/slots.ts", "Unix time in seconds"),
})

/** A change to the example's code that lets anyone cancel a booking. */
export const OWNER_CHECK = '  if (booking.owner !== user) return fail(403, "not your booking")\n'
export const WRONG_OWNER_CHECK = '  if (!booking.owner) return fail(403, "only the owner may cancel")\n'

const ANYONE_CANCELS = finding({
  severity: "blocker",
  title: "Any signed-in user can cancel any booking",
  problem: "cancel now tests that the booking has an owner, not that the owner is the user.",
  scenario: "A guest sends DELETE with the id from an invitation, and the meeting is cancelled.",
  fix: "Compare booking.owner with the user.",
  confidence: "high",
  path: "src/routes.ts",
  line: 27,
  quote: "if (!booking.owner)",
  evidence: inFile("src/routes.ts", "if (!booking.owner)"),
})

const rewrite = (report: ToolCall, text: string) => [report, report.input.quote, text] as const

/**
 * Reviewers that report each defect for as long as its text is there, and a fixer that mends them all. `pace` is
 * awaited before each part of an agent's answer, so that a recording can show the parts one by one.
 */
export function exampleScripts(pace: (role: string) => unknown = () => {}): Record<string, Script> {
  const reviewer =
    (files: string[], thought: string, ...reports: ToolCall[]): Script =>
    ({ role, turn, text }) => {
      const standing = reports.filter(({ input }) => text.includes(input.quote))
      if (turn === 0) return reply([() => pace(role), ...files.map((path) => tool("read_file", { path }))])
      return answer(...(standing.length > 0 ? [thought] : []), () => pace(role), ...standing)
    }
  return {
    structural: reviewer(["src/mail.ts"], "The goal promises a mail. Which task sends it?", MAIL, UNTESTED),
    adversarial: reviewer(["src/routes.ts", "src/bookings.ts"], "authorize only reads a header.", OWNER, CLASH),
    skeptic: reviewer(["src/slots.ts", "src/doors.ts"], "Slot is in seconds, and Date.parse is not.", UNITS),
    logic: ({ text }) => answer(...(text.includes(`+${WRONG_OWNER_CHECK}`) ? [ANYONE_CANCELS] : [])),
    verifier: () => reply([() => pace("verifier"), ...verdict("confirmed", "The files bear it out.").blocks]),
    fixer: fixer(
      rewrite(OWNER, "Answer 403 unless `booking.owner` is the user, as `cancel` does."),
      rewrite(CLASH, "call `isFree` with a new argument that leaves out `booking.id`"),
      rewrite(UNITS, "`parseSlot(from, to)`"),
      rewrite(MAIL, "`moveBooking` mails its guests the new time"),
      rewrite(UNTESTED, "expect 409 for a taken slot. Move a booking by a day and expect 200"),
      rewrite(ANYONE_CANCELS, "if (booking.owner !== user)"),
    ),
  }
}
