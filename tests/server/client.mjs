// Calls a server with the official TypeScript client, and prints what came back.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { command, args, url, token } = JSON.parse(process.argv[2]);
const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
  : new StdioClientTransport({ command, args });
const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: { form: {} } } });
client.setRequestHandler("elicitation/create", async () => ({ action: "accept", content: { approve: true } }));
await client.connect(transport);

const { tools } = await client.listTools();
const results = [];
for (const [name, sent] of [
  ["query_metric", { metric: "revenue", where: { region: ["EMEA"] } }],
  ["query_metric", { metric: "revenue", where: { region: ["Mars"] } }],
  ["query_metric", {}],
  ["trade", { ticker: "ACME", quantity: 5000, price: 100 }],
]) {
  results.push(await client.callTool({ name, arguments: sent }));
}
await client.close();
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
