export const APP = "hoist"
export const DEFAULT_ENDPOINT = "https://api.hoist.example"
