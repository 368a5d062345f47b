// A host that lists once, as Claude Desktop does: it starts the server in the given config and buys a course.

import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [{ command, args, env }] = Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers);
const client = new Client({ name: "claude-ai", version: "1" }, { capabilities: { elicitation: {} } });
const asked = [];
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  asked.push(params.message);
  return { action: "accept", content: { approve: true } };
});
await client.connect(new StdioClientTransport({ command, args, cwd: "/", env: { ...env, PATH: "/usr/bin:/bin" } }));
const listed = (await client.listTools()).tools.map((tool) => tool.name);

async function call(name, values = {}) {
  const direct = { name, arguments: values };
  const result = await client.callTool(listed.includes(name) ? direct : { name: "webmcp_call_tool", arguments: direct });
  if (result.isError) throw new Error(JSON.stringify(result));
  return result;
}

try {
  await call("open_course", { id: "wheel-throwing" });
  await call("add_to_cart");
  await call("view_cart");
  const { structuredContent: receipt } = await call("checkout", { name: "A Buyer", email: "buyer@example.com" });
  console.log(JSON.stringify({ listed, asked, receipt }));
} finally {
  await client.close();
}
