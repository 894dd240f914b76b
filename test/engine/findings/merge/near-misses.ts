/**
 * Model-labelled findings in full, as "title | problem | scenario | fix". The defects of one passage share its topic
 * and much of their vocabulary, and each telling of a defect is worded on its own.
 */
export const NEAR_MISSES: { quote: string; issues: string[][] }[] = [
  {
    quote: "charge the card again with a new payment reference",
    issues: [
      [
        "A second attempt can charge the card twice | When the gateway times out, the next attempt has a new payment reference, so the gateway treats it as a new payment and charges again. | The first charge succeeds but the reply is lost. The second attempt has another reference and the customer pays twice. | Keep one idempotency key across all attempts of a payment.",
        "Customers may be double charged after a timeout | A new reference on each attempt defeats the gateway's duplicate detection, so a payment that timed out but went through is charged twice. | The gateway takes the money and the reply never arrives; the card is charged again. | Send the same idempotency key with every attempt.",
        "Charging again is not idempotent | Each attempt uses a different payment reference, so the gateway cannot recognise a duplicate charge. | A reply is lost after a successful charge, and the customer is billed twice. | Derive an idempotency key from the order and reuse it.",
      ],
      [
        "An attempt has no timeout | Nothing limits how long a charge may take, so a hung gateway blocks the payment and the next attempt never starts. | The gateway accepts the connection and never replies; the customer is never charged. | Abort an attempt after 20 seconds.",
        "A hung gateway call blocks checkout for ever | The charge has no timeout, so the worker waits without end. | The gateway stops replying and every worker hangs. | Set a timeout of 30 seconds and abort the call.",
      ],
      [
        "Declined cards are charged again | The attempt ignores the gateway's status, so a card that was declined is charged again with a new reference. | The gateway declines a stolen card and the same payment is sent again, which raises a fraud alert. | Try again only after network errors and 5xx replies.",
        "A decline is treated like a network error | Every failure leads to another attempt, even when the card was declined for good. | A declined card is tried repeatedly and the issuer flags the shop for fraud. | Stop on a decline; repeat only network errors.",
      ],
      [
        "The payment reference is not stored | Each attempt has a new payment reference, but no task saves it, so a charge cannot be matched to its order. | Support is asked for a refund and has no reference to look up at the gateway. | Save each attempt's reference on the order.",
      ],
      [
        "chargeCard takes no payment reference | chargeCard has only the card and the amount as parameters, so there is no payment reference for an attempt to renew. | The implementer looks for the reference, finds none, and changes the order id instead. | Add a reference parameter to chargeCard first.",
      ],
    ],
  },
  {
    quote: "Keep each session token in a cookie for 30 days",
    issues: [
      [
        "Scripts can read the session cookie | The cookie is not marked HttpOnly, so any injected script can read the session token. | An XSS bug in a comment sends the token to an attacker, who uses the session for 30 days. | Set HttpOnly on the cookie.",
        "The cookie lacks HttpOnly | A script on the page can steal the token from document.cookie. | An attacker injects a script and takes over the session. | Mark the session cookie HttpOnly.",
      ],
      [
        "The session cookie is sent over plain HTTP | The cookie is not marked Secure, so anyone on the network can read the session token. | A user on public Wi-Fi opens an http link, and an attacker uses the session for 30 days. | Set Secure on the cookie.",
      ],
      [
        "Logging out does not revoke the token | The token stays valid on the server for 30 days, since logout only clears the cookie. | An attacker who copied the token keeps the session after the user logs out. | Delete the session on the server at logout.",
        "A stolen session survives logout | Logout clears the cookie but the server still accepts the token. | The user logs out on a shared computer, and a copy of the token still works. | Revoke the token on the server when the user logs out.",
      ],
      [
        "Expired sessions are never deleted | The cookie expires after 30 days, but no task removes the session from the server, so the table grows without limit. | After a year the table holds millions of dead tokens and logins slow down. | Add a nightly job that deletes expired sessions.",
      ],
    ],
  },
  {
    quote: "Read the uploaded CSV into memory and insert each row",
    issues: [
      [
        "A large upload exhausts memory | The whole CSV is read into memory, and its size is not limited. | A customer uploads 2 GB and the process is killed. | Stream the file and limit its size.",
        "No size limit on the CSV | Reading the entire upload at once lets one large file use all memory. | A file of several gigabytes crashes the process. | Reject uploads above a size limit, and parse as a stream.",
      ],
      [
        "A bad row leaves a partial import | Rows are inserted one by one without a transaction, so a failure midway keeps the earlier rows. | Row 500 of the upload is invalid and 499 rows stay in the table. | Insert all rows in one transaction.",
        "The import is not atomic | No transaction covers the inserts, so an invalid row leaves half of the file imported. | The import fails in the middle and the earlier rows remain. | Wrap the import in a transaction.",
      ],
      [
        "Uploading a file again duplicates its rows | Each row is inserted without a unique key, so a second upload of the CSV inserts the rows twice. | The import fails, the customer uploads the file again, and the earlier rows are doubled. | Upsert each row by its external id.",
      ],
      [
        "Inserting row by row is slow | Each row of the CSV is one round trip, so a large upload outlasts the request. | A customer uploads 100,000 rows and the request times out. | Insert the rows in batches.",
      ],
    ],
  },
]
