import { count } from "../base/text/printable.ts"
import type { Depth, Document } from "../schema/target.ts"
import { headingsOver, type MarkdownBlock, parseBlocks } from "./blocks.ts"
import { outlineOf } from "./outline.ts"

const LONG_PLAN_BYTES = 4000

/** Chooses how deeply to review a plan, from its size and from whether it is about a regulated domain. */
export function planDepth(documents: Document[]): { depth: Depth; reason: string } {
  const outline = outlineOf(documents)
  const phases = outline.phases.length
  const tasks = outline.tasks.length
  const size = phases > 0 ? `${count(phases, "phase")}, ${count(tasks, "task")}` : count(tasks, "task")
  const domain = regulatedDomain(documents)
  if (domain) return { depth: "deep", reason: `regulated domain (${domain}), ${size}` }
  if (phases >= 5 || tasks >= 10) return { depth: "deep", reason: size }
  // A long plan whose tasks are not recognised is not a small one.
  const bytes = documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0)
  if (tasks === 0 && bytes > LONG_PLAN_BYTES)
    return { depth: "standard", reason: `${Math.round(bytes / 1000)} KB with no list of tasks` }
  return { depth: phases >= 3 || tasks >= 5 ? "standard" : "light", reason: size }
}

// Words with a common technical sense are left out: health, diagnostics, checkout, charge, transaction, bank.
const DOMAINS = [
  {
    name: "health",
    regulations: /\b(?:HIPAA|HITECH|FHIR|HL7|DICOM)\b/g,
    terms:
      /\b(?:patient|clinical|clinician|medical|medication|prescription|health ?care|health record|hospital|physician|dosage|EHR|PHI)(?=s?\b)|患者|医療|医疗|診療|処方|处方|カルテ|病历|病院|医院/gi,
  },
  {
    name: "payments",
    regulations: /\b(?:PCI[ -]DSS|PSD2|KYC|AML|SEPA)\b/g,
    terms:
      /\b(?:payment|payout|refund|chargeback|cardholder|credit card|debit card|card number|stripe|paypal|adyen|billing|invoice|bank account|bank transfer|IBAN)(?=s?\b)|決済|支払|返金|クレジットカード|支付|退款|信用卡/gi,
  },
  {
    name: "government",
    regulations: /\b(?:FedRAMP|FISMA|ITAR|CJIS|eIDAS)\b/g,
    terms:
      /\b(?:government|federal|(?<!class )citizen|taxpayer|tax return|voter|ballot|public sector|social security|municipal)(?=s?\b)|行政|自治体|住民票|マイナンバー|政务|政府/gi,
  },
]
const EXCLUDED = /non-?goals?|out of scope|not in scope|対象外|非目標|非目标/i
const CHARACTERS_PER_MENTION = 3000

/** Names the regulated domain that a plan is about, if any. Stray mentions, code and non-goals do not count. */
function regulatedDomain(documents: Document[]): string | undefined {
  const blocks = documents.flatMap(({ text }) => parseBlocks(text)).filter(isInScopeProse)
  const prose = blocks.map(({ text }) => text.replace(/`[^`\n]*`/g, "")).join("\n")
  const title = blocks.find(({ kind }) => kind === "heading")?.text ?? ""
  return DOMAINS.find(({ regulations, terms }) => {
    const laws = prose.match(regulations) ?? []
    const mentions = [...laws, ...(prose.match(terms) ?? [])].map((word) => word.toLowerCase())
    const isInTitle = title.search(terms) !== -1 || title.search(regulations) !== -1
    if (isInTitle) return mentions.length >= 2
    const weight = mentions.length + laws.length
    return new Set(mentions).size >= 2 && weight >= Math.max(3, prose.length / CHARACTERS_PER_MENTION)
  })?.name
}

function isInScopeProse(block: MarkdownBlock): boolean {
  return block.kind !== "code" && ![block, ...headingsOver(block)].some(({ text }) => EXCLUDED.test(text.slice(0, 40)))
}
