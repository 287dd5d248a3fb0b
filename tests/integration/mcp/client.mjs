// Starts the server that the arguments name, runs the steps on stdin with the SDK's client, and
// prints what each gave. A step is the name of one of the client's methods, and its parameters.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "injguard-test", version: "1" });
client.onerror = (error) => {
  console.error(error);
  process.exitCode = 1;
};
await client.connect(new StdioClientTransport({ command, args }));
const outcomes = [];
for (const [method, parameters] of await json(process.stdin)) {
  outcomes.push(await client[method](parameters));
}
await client.close();
console.log(JSON.stringify(outcomes));
