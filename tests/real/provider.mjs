// A real authorization server, oidc-provider, and an MCP server that asks it about each token.
// Prints the MCP server's URL. POST /expire ends the access tokens, and GET /log tells what happened.
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { resolve } = createRequire(`${process.argv[2]}/`);
const { default: Provider, errors } = await import(pathToFileURL(resolve("oidc-provider")));

async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return [server, `http://127.0.0.1:${server.address().port}`];
}

const [issuerServer, issuer] = await listen();
const [mcpServer, origin] = await listen();
const resource = `${origin}/mcp`;

const provider = new Provider(issuer, {
  clients: [
    {
      client_id: "registered-by-hand",
      application_type: "native",
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: ["http://localhost/callback"],
    },
  ],
  scopes: ["openid", "offline_access", "notes"],
  pkce: { required: () => true },
  rotateRefreshToken: true,
  features: {
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo(_, indicator) {
        if (indicator !== resource) throw new errors.InvalidTarget();
        return { scope: "notes", audience: resource };
      },
    },
  },
});
issuerServer.on("request", provider.callback());

const log = [];
const accessTokens = [];
provider.on("registration_create.success", () => log.push("registered"));
provider.on("grant.success", (context) => log.push(context.oidc.params.grant_type));
provider.on("grant.error", (_, error) => log.push(error.error));
provider.on("grant.revoked", () => log.push("revoked"));
provider.on("access_token.saved", (token) => accessTokens.push(token));

const results = {
  initialize: {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  },
  "tools/list": { tools: [{ name: "read", inputSchema: { type: "object" } }] },
};

async function answer(request) {
  if (request.url === "/log") return [200, log];
  if (request.url === "/expire") return [200, await Promise.all(accessTokens.map((t) => t.destroy()))];
  if (request.url === "/.well-known/oauth-protected-resource/mcp")
    return [200, { resource, authorization_servers: [issuer], scopes_supported: ["notes"] }];
  const token = await provider.AccessToken.find(request.headers.authorization?.split(" ")[1]);
  if (token?.aud !== resource || !token.scopes.has("notes")) return [401, {}];
  if (request.method !== "POST") return [405, {}];
  const { id, method } = await json(request);
  return id === undefined ? [202] : [200, { jsonrpc: "2.0", id, result: results[method] }];
}

mcpServer.on("request", async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
});
console.log(resource);
