import { joinParagraphs } from "../base/text/paragraphs.ts"
import { tagged } from "../base/text/tagged.ts"
import type { Topic } from "../schema/inquiry.ts"
import type { Run } from "../schema/state.ts"
import type { SideRequest } from "../schema/steps.ts"
import type { ExcerptFocus } from "../schema/target.ts"
import { findingById } from "../state/select.ts"
import { exchangesOf, threadOf } from "../state/threads.ts"
import { describeFinding, labelled } from "./briefs.ts"

/**
 * Returns the first waiting question of each thread, since a follow-up needs the answers before it. A headless run asks
 * nothing, because no one would read the answer.
 */
export function dueInquiries(run: Run): SideRequest[] {
  if (!run.settings.interactive) return []
  const waiting = exchangesOf(run).filter(({ answer, failure }) => answer === undefined && failure === undefined)
  return waiting
    .filter((exchange) => waiting.find(({ topic }) => Bun.deepEquals(topic, exchange.topic)) === exchange)
    .map(({ id, topic, question }) => ({ id, findings: "finding" in topic ? [topic.finding] : [], text: question }))
}

export function explainerBrief({ id, text = "" }: SideRequest, run: Run): string {
  const topic = topicOf(run, id)
  if (!topic) throw new Error(`The run has no question ${id}`)
  const thread = threadOf(run, topic)
  const earlier = thread
    .slice(
      0,
      thread.findIndex((exchange) => exchange.id === id),
    )
    .flatMap(({ question, answer }) =>
      answer ? [`${labelled("Question", question)}\n${labelled("Answer", answer)}`] : [],
    )
  return joinParagraphs(
    describeTopic(run, topic),
    earlier.length > 0 && tagged("earlier_questions", joinParagraphs(...earlier)),
    tagged("question", text),
  )
}

export function explainerExcerpt({ id }: SideRequest, run: Run): ExcerptFocus | undefined {
  const topic = topicOf(run, id)
  const place = topic && "finding" in topic ? findingById(run, topic.finding)?.lead : topic
  return place && { path: place.path, line: place.line }
}

function topicOf(run: Run, id: string): Topic | undefined {
  return run.inquiries.find((inquiry) => inquiry.id === id)?.topic
}

function describeTopic(run: Run, topic: Topic): string {
  if ("path" in topic) {
    return tagged(
      "passage",
      `${labelled("Place", `${topic.path}, line ${topic.line}`)}\n${labelled("Text", topic.quote)}`,
    )
  }
  const finding = findingById(run, topic.finding)
  if (!finding) return ""
  const { state, by, reason } = finding.decision
  return joinParagraphs(
    describeFinding(run, finding),
    labelled("Decision so far", state === "open" ? "none" : `${state} by ${by}. ${reason}`),
    labelled("The verifier said", finding.verification?.verdict?.reason ?? ""),
  )
}
