import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"

const SCRIPT_KEY = /["']([\w:.-]{1,80})["']\s?:\s*["'.…]|\bscripts\.([\w:-]+)/g
const TARGET = /^[ +]{0,12}([\w.-]{1,80}):(?!=)/gm
const ADDS = /\b(?:add|creat|defin|introduc|new\b|renam|regist|expos|wire)|追加|作成|新增|添加|创建/i
const ADDED_THING =
  /\b(?:scripts?|targets?|recipes?|(?:new|following|these|npm|make) commands?|package\.json|makefile|justfile)\b|スクリプト|ターゲット|脚本|命令/i
const ADDS_CALL = /\b(?:add|create|define|introduce|new)\b:? (?:an? )?`(?:npm|pnpm|yarn|bun|make|just) /i

/** The keys and targets in the plan's snippets, and the names on lines that speak of adding a script. */
export function namesAddedBy(documents: Document[]): Set<string> {
  const names = documents.flatMap(({ text }) => {
    const snippets = parseBlocks(text).filter(({ kind }) => kind === "code")
    const definitions = [...text.matchAll(SCRIPT_KEY), ...snippets.flatMap((code) => [...code.text.matchAll(TARGET)])]
    const defined = definitions.map(([, name, member]) => name ?? member ?? "")
    let isUnderAdding = false
    const announced = text.split("\n").flatMap((line) => {
      const isAdding = (ADDS.test(line) && ADDED_THING.test(line.replace(/\bscripts\//g, ""))) || ADDS_CALL.test(line)
      const isListed = isUnderAdding && /^\s*[-*|] /.test(line)
      if (line.trim() !== "" && !isListed) isUnderAdding = isAdding && /^#|[:：]\W{0,3}$/.test(line)
      return isAdding || isListed ? (line.match(/\w[\w:.-]*/g) ?? []) : []
    })
    return [...defined, ...announced.map((word) => word.replace(/[:.]$/, ""))]
  })
  return new Set(names)
}
