import { cpSync } from "node:fs"
import { join } from "node:path"
import { PROJECT } from "../test/support/cli.ts"
import { answer, finding, reply, type Script, tool, turns, verdict } from "../test/support/model-server.ts"
import { makeRepo, type Repo } from "../test/support/repo.ts"

const inFile = (source: string, quote: string) => [{ kind: "file", source, quote }]

export const OWNER = finding({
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

export const CLASH = finding({
  category: "pre-mortem",
  title: "A booking clashes with its own old slot",
  problem:
    "isFree looks at every booking in the room, the one being moved too. The commonest move overlaps its old time.",
  scenario: "Moving 10:00-11:00 to 10:15-11:15 in an empty room answers 409.",
  fix: "Give isFree an id to leave out, and pass booking.id.",
  line: 40,
  quote: "call the existing `isFree(booking.room, slot)`",
  evidence: inFile("src/bookings.ts", "other.room === room && overlaps(other.slot, slot)"),
})

export const MAIL = finding({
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

/** A first round on the example, in which the skeptic and the verifier are still at work until `release` settles. */
export function exampleScripts(release: Promise<unknown>): Record<string, Script> {
  const read = (path: string) => tool("read_file", { path })
  return {
    structural: [answer(MAIL, UNTESTED)],
    adversarial: [answer(OWNER, CLASH)],
    skeptic: turns(
      reply([read("src/slots.ts"), read("src/doors.ts")]),
      answer("Task 3 builds the slot from Date.parse, in milliseconds. Slot is in seconds, so", release),
    ),
    verifier: turns(
      reply([read("src/bookings.ts"), read("src/mail.ts")]),
      reply([
        "createBooking and cancelBooking each call sendMail; moveBooking as planned",
        release,
        ...verdict("confirmed").blocks,
      ]),
    ),
  }
}
