import { createServer } from "node:http"
import { route } from "./routes.js"

createServer((request, response) => {
  const { status, headers, body } = route(request.url.split("?")[0])
  response.writeHead(status, headers).end(body)
}).listen(8080, "127.0.0.1")
