const KB = 1024

export const serverOptions = {
  port: Number(process.env.PORT ?? 3000),
  idleTimeout: 30,
  maxRequestBodySize: 512 * KB,
}
