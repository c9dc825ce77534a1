import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Names that the test certificate covers, besides 127.0.0.1. Reach the second with an injected resolver. */
export const TEST_NAMES = ["localhost", "*.agents.example.org"];

function makeAuthority() {
  const folder = mkdtempSync(join(tmpdir(), "roster-tls-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const issue = (name: string, ...more: string[]) => {
    const key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes".split(" ");
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`];
    const args = ["req", "-x509", "-days", "2", "-subj", `/CN=Roster test ${name}`, ...key, ...files, ...more];
    execFileSync("openssl", args, { cwd: folder, stdio: "pipe" });
  };
  const names = `subjectAltName=IP:127.0.0.1,${TEST_NAMES.map((name) => `DNS:${name}`).join(",")}`;
  issue("ca");
  issue("server", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", names, "-addext", "basicConstraints=CA:FALSE");
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  return {
    ca: read("ca.pem"),
    key: read("server.key"),
    cert: read("server.pem"),
    /** Makes a child process trust the authority. */
    env: { NODE_EXTRA_CA_CERTS: join(folder, "ca.pem") },
  };
}

let made: ReturnType<typeof makeAuthority> | undefined;

/** A certificate authority and one server certificate, made on first use. */
export function authority() {
  made ??= makeAuthority();
  return made;
}
