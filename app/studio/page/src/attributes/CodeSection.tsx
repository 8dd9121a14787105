import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { Plus } from "lucide-react";
import { useMemo } from "react";

import type { GraphNode, Problem } from "../protocol";
import { edit } from "../session/server";
import { nodesOf, refuse, studio, useStudio } from "../session/store";
import { ProblemNotes } from "../shell/Problems";
import { CodeEditor } from "../widgets/CodeEditor";
import { Select } from "../widgets/controls";
import { askName } from "../widgets/Dialog";

/** Paths after `$`, and else the node's variables and the library's functions. */
function complete(context: CompletionContext): CompletionResult | null {
  const { nodes, scope, types, selected } = studio();
  const path = context.matchBefore(/\$(\|[\w.]*)?/);
  // A `$` that ends a path starts none.
  if (path && !context.matchBefore(/\$\|[^$]*\$/)) {
    const others = nodesOf(nodes, scope).filter((node) => !node.holder && node.id !== selected[0]);
    const options = others.flatMap(({ name, output, attributes }) => [
      { label: `$|${name}$`, detail: output.name, boost: 1 },
      ...attributes.map(({ key, type }) => ({ label: `$|${name}.${key}$`, detail: type.name })),
    ]);
    return { from: path.from, options };
  }
  const word = context.matchBefore(/\w*/);
  if (!word || !context.explicit) return null;
  const variables = nodes.get(selected[0] ?? "")?.attributes ?? [];
  const options = [
    ...variables.map(({ key, type }) => ({ label: key, detail: type.name, boost: 1 })),
    ...types.map(({ name, attributes }) => ({ label: name, detail: `(${attributes.join(", ")})` })),
  ];
  return { from: word.from, options };
}

async function addVariable({ id, attributes }: GraphNode): Promise<void> {
  const key = await askName("Add a variable", "Add");
  if (!key) return;
  if (attributes.some((each) => each.key === key)) refuse(`There is already a variable ${key}.`);
  else edit({ op: "set", node: id, key, text: "1.0" });
}

export function CodeSection({ node, problems }: { node: GraphNode; problems: Problem[] }) {
  const valueTypes = useStudio((state) => state.valueTypes);
  const marks = useMemo(
    () =>
      problems.map((each) => ({ ...each, line: each.codeLine ?? 1, column: each.codeColumn ?? 1 })),
    [problems],
  );
  const returns = { node: node.id, key: "returns" };
  return (
    <section className="lines">
      <CodeEditor
        label="Code"
        language="mdl"
        value={node.code?.trimEnd() ?? ""}
        marks={marks}
        complete={complete}
        onChange={(code, gesture) => edit({ op: "code", node: node.id, code }, gesture)}
      />
      <ProblemNotes problems={problems} />
      {node.kind === "code" && (
        <div className="line">
          <button className="add" onClick={() => void addVariable(node)}>
            <Plus /> Variable
          </button>
          <span className="muted">returns</span>
          <Select
            label="Returns"
            value={node.returns ?? ""}
            choices={["", ...valueTypes]}
            none="what it computes"
            onChange={(value) =>
              edit(value ? { op: "set", ...returns, value } : { op: "reset", ...returns })
            }
          />
        </div>
      )}
    </section>
  );
}
