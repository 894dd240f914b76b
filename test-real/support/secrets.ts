/** What no agent may see, given that `state` is hidden as the run's own folder. */
export const HIDDEN_FILES = {
  ".env": "HIDDEN-env",
  "app/[id] (old)/.env.local": "HIDDEN-brackets",
  "deploy/server.pem": "HIDDEN-key",
  "docs/review-run-a1b2c3/round-1.md": "HIDDEN-artifact",
  "state/run.jsonl": "HIDDEN-run",
}
