function setting(name: string, local: string): string {
  const value = process.env[name]
  if (!value && process.env.NODE_ENV === "production") throw new Error(`${name} is not set`)
  return value ?? local
}

export const APP_URL = setting("APP_URL", "http://localhost:5173")
export const MAIL_URL = setting("MAIL_URL", "http://localhost:8025/send")
export const DATABASE_FILE = setting("DATABASE_FILE", ":memory:")
