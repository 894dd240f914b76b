import { db } from "./db.ts"
import type { Currency } from "./money.ts"
import type { Filter, Page } from "./query.ts"
import type { Viewer } from "./viewer.ts"

export type Expense = {
  id: number
  spentOn: string
  employee: string
  merchant: string
  note: string | null
  amountMinor: number
  currency: Currency
}

export function findExpenses(viewer: Viewer, filter: Filter, page: Page): Expense[] {
  return db
    .query<Expense, Record<string, string | number>>(
      `select e.id, e.spent_on as spentOn, u.name as employee, e.merchant, e.note,
              e.amount_minor as amountMinor, e.currency
       from expenses e join users u on u.id = e.user_id
       where e.company_id = $company and ($role = 'finance' or e.user_id = $user)
         and e.spent_on between $from and $to
       order by e.spent_on, e.id limit $limit offset $offset`,
    )
    .all({ company: viewer.companyId, role: viewer.role, user: viewer.id, ...filter, ...page })
}
