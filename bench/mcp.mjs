// For bench/mcp.py: makes one call again and again to several servers in turn, with the SDK's
// client, and prints each server's median round trip in microseconds.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

// Short turns give every server the same drift of the machine.
const TURN = 50;

const { commands, call, calls } = await json(process.stdin);
const servers = [];
for (const [command, ...args] of commands) {
  const client = new Client({ name: "injguard-bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  await client.listTools();
  servers.push({ client, times: [] });
}
// The first half only warms up Node's compiler.
for (let done = 0; done < 2 * calls; done += TURN) {
  for (const { client, times } of servers) {
    for (let i = 0; i < TURN; i++) {
      const start = performance.now();
      const result = await client.callTool(call);
      if (done + i >= calls) times.push((performance.now() - start) * 1000);
      if (result.isError) throw new Error(result.content[0].text);
    }
  }
}
await Promise.all(servers.map(({ client }) => client.close()));
console.log(JSON.stringify(servers.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1])));
