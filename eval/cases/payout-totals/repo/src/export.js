import { readFileSync } from "node:fs"
import { formatLine } from "./format.js"

const payouts = JSON.parse(readFileSync(new URL("../data/payouts.json", import.meta.url), "utf8"))
process.stdout.write(payouts.map(formatLine).join(""))
