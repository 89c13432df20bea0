// Runs one scenario of the MCP conformance suite, which cannot send a token itself, and prints its checks as JSON.
// Usage: node conformance.mjs SCENARIO SERVER ADDRESS TOKEN, where ADDRESS is what the server's clients call it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startProxy } from "./proxy.mjs";

const [scenario, server, address, token] = process.argv.slice(2);
const proxy = await startProxy({ servers: [server], address, headers: { authorization: `Bearer ${token}` } });
using results = mkdtempDisposableSync(join(tmpdir(), "lorekeep-conformance"));
try {
  const suite = spawn(
    process.execPath,
    ["node_modules/.bin/conformance", "server", "--url", `${proxy.origin}/mcp`, "--scenario", scenario, "-o", results.path],
    { stdio: ["ignore", process.stderr, process.stderr], timeout: 60_000 },
  );
  const [status] = await once(suite, "exit");
  process.exitCode = status ?? 1;
  for (const checks of globSync(join(results.path, "*/checks.json"))) console.log(readFileSync(checks, "utf8"));
} finally {
  proxy.close();
}
