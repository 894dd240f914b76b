const TEMPLATE = /[._-](example|examples|sample|template|tmpl|dist|defaults)(\.(json|ya?ml|toml))?$/
// Source code and documents, such as `.env.d.ts`, hold no secrets even when their name suggests it.
const SOURCE = /\.([cm]?[jt]sx?|md|pub)$/

const SECRET_NAMES = [
  /^\.env(rc)?([._-].*)?$/,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?(\.(bak|old))?$/,
  /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token|dev\.vars(\..*)?)$/,
  /^\.?(credentials|secrets?)([._-][\w.-]+)?\.(json|ya?ml|toml|ini|txt|xml|csv|properties)$/,
  /^(client_secret|service[_-]?account).*\.json$/,
  /^(credentials|\.credentials|\.secrets?|kubeconfig)$/,
]
const SECRET_PATHS =
  /(^|\/)(\.ssh|\.gnupg|\.aws|\.secrets|\.kube\/config|\.docker\/config\.json|\.codex\/auth\.json)(\/|$)/

/** Whether a file of this name usually holds keys or passwords. */
export function isSecret(path: string): boolean {
  const plain = path.toLowerCase().replaceAll("\\", "/")
  if (SECRET_PATHS.test(plain)) return true
  const name = plain.slice(plain.lastIndexOf("/") + 1)
  return SECRET_NAMES.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name) && !SOURCE.test(name)
}
