import { expect } from "bun:test"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { findRun } from "../../src/engine/storage/runs.ts"

const answeredKeys = (lines) => lines.map(JSON.parse).flatMap((event) => (event.type === "answered" ? [event.key] : []))

/** Puts the files as they were once `events` had been logged. A logged write may or may not have reached the disk. */
function setDisk(root, allEvents, events, lastWriteLanded) {
  const put = (path, content) =>
    content
      ? writeFileSync(join(root, path), Buffer.from(content.base64, "base64"))
      : rmSync(join(root, path), { force: true })
  const changesOf = (some) => some.flatMap((event) => (event.type === "writing" ? event.write.changes : []))
  for (const { path, before } of changesOf(allEvents).reverse()) put(path, before)
  for (const { path, after } of changesOf(lastWriteLanded ? events : events.slice(0, -1))) put(path, after)
}

/**
 * Cuts a finished run's log after every event, tears the next line, and resumes.
 * The scripts must answer by what they are sent, not by how often they were asked.
 */
export async function cutEverywhere(engine, whole, settings, readResult = engine.plan) {
  const { file } = findRun(engine.store, whole.id)
  const lines = readFileSync(file, "utf8").trimEnd().split("\n")
  const events = lines.map((line) => JSON.parse(line))
  const result = readResult()
  const summary = (run) => [
    run.status,
    run.rounds.length,
    run.findings.map((row) => `${row.lead.title} ${row.decision.state}`).sort(),
  ]

  for (let kept = 2; kept <= lines.length; kept++) {
    for (const landed of events[kept - 1].type === "writing" ? [false, true] : [true]) {
      writeFileSync(file, `${lines.slice(0, kept).join("\n")}\n${(lines[kept] ?? "").slice(0, 12)}`)
      setDisk(engine.repo.root, events, events.slice(0, kept), landed)
      engine.model.calls.length = 0
      const resumed = await engine.resume(settings, whole.id)
      const at = `cut after line ${kept} (${events[kept - 1].type})`
      expect([at, summary(resumed), readResult()]).toEqual([at, summary(whole), result])
      const unfinished = answeredKeys(lines).length - answeredKeys(lines.slice(0, kept)).length
      expect([at, engine.model.calls.filter((call) => call.turn === 0).length]).toEqual([at, unfinished])
    }
  }
}
