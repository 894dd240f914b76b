/**
 * Model-labelled plan-review findings. Each passage of a plan draws several issues, and each issue is told in
 * several ways, as "title | problem | scenario | fix" or a start of that.
 * Tellings of one issue belong together; all other pairs are near misses.
 */
export const PASSAGES: Record<string, { quote: string; issues: string[][] }[]> = {
  English: [
    {
      quote: "Run a migration that drops the legacy_email column from users",
      issues: [
        [
          "No rollback for the column drop | Dropping legacy_email destroys the addresses, and there is no backup to restore if the release is reverted.",
          "The migration is irreversible | Once the column is gone its data cannot be restored. Take a backup first so that the release can be rolled back.",
          "Data cannot be recovered after the drop | Nothing backs up the addresses, so reverting the release leaves users without them.",
        ],
        [
          "Running servers still read legacy_email | During a rolling deploy the old instances select the column and their queries fail.",
          "Old code breaks mid-deploy | Instances on the previous version query a column that no longer exists until the deploy finishes.",
        ],
        [
          "The migration locks the users table | ALTER TABLE takes an exclusive lock on 40 million rows, which blocks logins.",
          "Logins stall while the table is altered | An exclusive lock is held on users for the length of the migration.",
        ],
      ],
    },
    {
      quote: "Cache each product page in Redis for one hour",
      issues: [
        [
          "Stale prices after an edit | Nothing invalidates the cache when a price changes, so shoppers see the old price for an hour.",
          "No cache invalidation | An updated product keeps serving stale content until the entry expires.",
        ],
        [
          "Cached pages leak personal data | The product page shows the signed-in user's name and basket, and the cache key ignores the user.",
          "One shopper sees another's basket | Pages are personalised, but the key is the product alone, so user data is served to strangers.",
        ],
        [
          "A Redis outage takes the shop down | There is no fallback to the database when Redis is unreachable.",
          "No fallback if Redis is down | Every product page returns 500 during an outage instead of reading the database.",
        ],
      ],
    },
    {
      quote: "Accept the webhook and mark the invoice as paid",
      issues: [
        [
          "Webhook signature is not verified | Anyone who knows the URL can forge an event and get an invoice marked paid.",
          "Forged payment events are accepted | The handler does no signature check, so an attacker can post a fake event.",
        ],
        [
          "The handler is not idempotent | The provider redelivers events, so the account is credited twice.",
          "Duplicate events credit the customer again | A redelivered webhook is processed a second time because event ids are not recorded.",
        ],
        ["Partial payments mark the invoice as paid | The amount received is never compared with the amount due."],
      ],
    },
    {
      quote: "retry the upload five times",
      issues: [
        [
          "Retries have no backoff | Five immediate retries hammer a storage service that is already overloaded.",
          "No delay between attempts | Retrying at once adds load to the overloaded service; wait with exponential backoff.",
        ],
        [
          "Permanent errors are retried | A 403 from the storage service will never succeed, yet it is retried like a timeout.",
          "Retry does not tell transient from permanent failures | Client errors such as 403 should fail at once.",
        ],
        ["Nobody learns that the last retry failed | After the fifth attempt the upload is dropped with no alert."],
      ],
    },
    {
      quote: "Call parseConfig(path) from the loader",
      issues: [
        [
          "parseConfig takes text, not a path | Its signature is parseConfig(source: string), so passing a path parses the file name.",
          "Wrong argument to parseConfig | The function expects the file's source text; the plan passes the path.",
        ],
        [
          "parseConfig throws on an empty file | A first run has an empty config, and the loader does not catch the error.",
        ],
      ],
    },
  ],
  "Long English": [
    {
      quote: "A nightly job emails each customer whose subscription ends within seven days",
      issues: [
        [
          "Customers get the reminder seven nights running | The job selects every subscription that ends within seven days and records nothing about what it sent, so the same customer matches again on each run. | A subscription ends on the 10th; the customer is emailed on the 3rd, the 4th and every night up to the 9th. | Add a reminder_sent_at column, set it after sending, and skip rows where it is set.",
          "No record of sent reminders, so emails repeat | Nothing marks a subscription as already reminded. Each nightly run matches the same rows for a week. | A customer receives seven identical emails and reports them as spam. | Store when the reminder was sent and exclude those subscriptions from the query.",
        ],
        [
          "One bad address stops the whole job | The job sends in a single loop, and the mailer throws on a rejected address, so later customers are never emailed. | The third of 900 customers has a malformed address; the run aborts and 897 get no reminder. | Catch errors for each customer, log them and carry on.",
          "A mailer exception aborts the batch | The plan has no error handling around each send. | The provider rejects one address, the loop exits, and the remaining customers are skipped that night. | Wrap each send in try/catch and report the failures at the end.",
        ],
        [
          "Cancelled customers are told to renew | The query looks at the end date alone, so it includes subscriptions that the customer has cancelled and people who opted out of email. | A customer cancels, unsubscribes from mail, and gets a renewal reminder the next night. | Filter on status = active and on the email opt-out flag.",
          "The job ignores email opt-outs | Customers who unsubscribed are still selected, which breaks consent rules. | Someone who opted out last month is emailed and complains to the regulator. | Exclude customers with the opt-out flag from the query.",
        ],
        [
          "The job's time zone is not stated | End dates are stored in UTC, while customers read the date in the email in their local time. | A customer in Auckland is told the subscription ends on the 9th when it ends on the 10th. | Format the date in the customer's time zone.",
        ],
      ],
    },
  ],
  "Terse English": [
    {
      quote: "try the sync again",
      issues: [
        ["A retried sync can charge the card twice", "The card is charged twice when the sync is retried"],
        ["The sync is retried with no backoff", "No backoff before a retry"],
        ["A retried sync hides the first error"],
        ["No test for the sync retry", "The retry is untested"],
      ],
    },
  ],
  Japanese: [
    {
      quote: "セッションをメモリに保存する",
      issues: [
        [
          "再起動でセッションが消える | セッションはメモリにしかないため、プロセスを再起動すると全ユーザーがログアウトされる。",
          "デプロイのたびにログアウトされる | メモリ上のセッションは永続化されず、再起動時に失われる。",
        ],
        [
          "複数サーバー間で共有されない | ロードバランサーが別のサーバーに振り分けると、セッションが見つからない。",
          "水平スケールに対応できない | サーバーが複数台になるとセッションを共有できず、認証に失敗する。",
        ],
        [
          "セッションに有効期限がない | 古いセッションが削除されず、メモリ使用量が増え続ける。",
          "メモリ使用量が際限なく増える | 期限切れのセッションを削除する処理が計画にない。",
        ],
      ],
    },
    {
      quote: "CSVを読み込んで顧客テーブルに登録する",
      issues: [
        [
          "文字コードが未指定 | Shift_JISのCSVをUTF-8として読むと氏名が文字化けする。",
          "Excelで保存したファイルが文字化けする | 文字コードの判定がなく、Shift_JISを扱えない。",
        ],
        [
          "途中で失敗すると一部だけ登録される | トランザクションがないため、失敗時に中途半端なデータが残る。",
          "登録処理にトランザクションがない | 途中の行でエラーになると、一部のデータだけが残ってしまう。",
        ],
      ],
    },
  ],
  Chinese: [
    {
      quote: "下单时先查询库存，再扣减库存",
      issues: [
        [
          "并发下单会导致超卖 | 查询和扣减不是原子操作，两个请求同时通过检查后库存变为负数。",
          "库存扣减存在竞态条件 | 没有加锁，并发请求会读到相同的库存，造成超卖。",
        ],
        [
          "支付失败后库存不会恢复 | 订单取消或支付超时后，已扣减的库存没有释放。",
          "缺少库存回补 | 用户取消订单或未支付时，库存一直被占用，无法释放。",
        ],
      ],
    },
    {
      quote: "把访问令牌写入日志以便排查",
      issues: [
        [
          "日志泄露访问令牌 | 任何能查看日志的人都可以用明文令牌冒充用户。",
          "敏感凭据以明文记录 | 令牌没有脱敏，日志一旦泄露，攻击者即可冒充用户。",
        ],
        [
          "日志没有轮转 | 每个请求都写日志，磁盘很快会被写满。",
          "磁盘空间会耗尽 | 计划没有规定日志的轮转和保留期限，文件会无限增长。",
        ],
      ],
    },
  ],
}
