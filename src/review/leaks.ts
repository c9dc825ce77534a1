import { explain } from "../directory/explain/explain.ts";
import { revealsSecret } from "../directory/findings.ts";
import { inspectFile } from "../directory/inspect.ts";
import { decode } from "../directory/read.ts";
import type { Content, Proposal, ReviewFinding } from "./proposal.ts";

const textOf = (content: Content | undefined): string => (content instanceof Uint8Array && decode(content)) || "";

/** Credentials that one of the pull request's commits brought and that its last commit no longer shows. */
export function earlierLeaks({ base, touched, earlier }: Proposal): ReviewFinding[] {
  const inBase = new Set(base.files.map(({ file }) => file));
  const reported = new Set<string>();
  return earlier.flatMap(({ file, commit, content }) => {
    const inspection = inspectFile(file, content, base.config);
    const lines = inspection.text.split(/\r\n?|\n/);
    const elsewhere = textOf(touched.get(file)) + textOf(inBase.has(file) ? base.read(file) : undefined);
    return explain(inspection).findings.flatMap((finding) => {
      if (!revealsSecret(finding)) return [];
      // The credential, or its field with its value. It is compared and never shown.
      const [token = ""] = /^(?:[\w-]+:\s+)?\S+/.exec(lines[finding.line - 1]?.slice(finding.column - 1) ?? "") ?? [];
      if (elsewhere.includes(token) || reported.size === reported.add(token).size) return [];
      const message = `${finding.message} It was removed later, but commit ${commit.slice(0, 7)} still shows it to everyone.`;
      const hint =
        "Revoke it now. Then squash the branch's commits and force-push, so that it is not merged into the history.";
      return { ...finding, commit, message, hint };
    });
  });
}
