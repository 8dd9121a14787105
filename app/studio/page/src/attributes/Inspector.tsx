import { Diamond } from "lucide-react";
import { type ReactNode, useMemo } from "react";

import { rename } from "../graph/actions";
import { categoryColor } from "../graph/colors";
import type { Attribute, GraphNode, Problem, State, ValueType } from "../protocol";
import { edit } from "../session/server";
import { useStudio } from "../session/store";
import { CommandButton } from "../shell/CommandButton";
import { ProblemNotes } from "../shell/Problems";
import { IconButton, Select, TextField } from "../widgets/controls";
import { AttributeRow } from "./AttributeRow";
import { CodeSection } from "./CodeSection";
import { animate, KeysEditor } from "./KeysEditor";
import { Presets } from "./Presets";
import { asText } from "./values";

const kStates: State[] = ["normal", "hasNoEffect", "blocking"];
const kStateType: ValueType = { name: "state", kind: "enum", choices: kStates };
const kLast = Number.MAX_SAFE_INTEGER;
const kNone: Problem[] = [];

/** The node's problems by the key that each is shown at; "" for the node as a whole. */
function useProblems({ id, attributes, code }: GraphNode): Map<string, Problem[]> {
  const all = useStudio((state) => state.problems);
  return useMemo(() => {
    const keys = attributes.filter((each) => !each.hidden).map((each) => each.key);
    if (code !== undefined) keys.push("code");
    const byKey = new Map<string, Problem[]>();
    for (const problem of all.filter((each) => each.node === id)) {
      const key = keys.find((each) => each === problem.key?.split(/[./]/)[0]) ?? "";
      byKey.set(key, [...(byKey.get(key) ?? []), problem]);
    }
    return byKey;
  }, [all, id, attributes, code]);
}

/** Those in no group at this depth, then each group, in the order of its first attribute. */
function Groups(props: {
  attributes: Attribute[];
  depth: number;
  row: (each: Attribute) => ReactNode;
}) {
  const { attributes, depth, row } = props;
  const within = (name?: string) => attributes.filter((each) => each.group?.[depth] === name);
  const names = new Set(attributes.flatMap((each) => each.group?.[depth] ?? []));
  return (
    <>
      {within().map(row)}
      {[...names].map((name) => (
        <details key={name} open>
          <summary>{name}</summary>
          <Groups attributes={within(name)} depth={depth + 1} row={row} />
        </details>
      ))}
    </>
  );
}

function StateSection({ node }: { node: GraphNode }) {
  const slot = { node: node.id, key: "state" };
  return (
    <section className="lines">
      <div className="line">
        <h3>State</h3>
        {!node.stateKeys && (
          <>
            <Select
              label="State"
              value={node.state}
              choices={kStates}
              onChange={(state) => edit({ op: "state", node: node.id, state })}
            />
            <IconButton
              icon={Diamond}
              label="Animate the state"
              onClick={() => animate(slot, node.state)}
            />
          </>
        )}
      </div>
      {node.stateKeys && <KeysEditor slot={slot} keys={node.stateKeys} type={kStateType} />}
    </section>
  );
}

/** What an input says of itself to those who use the graph. */
function InputSection({ node }: { node: GraphNode }) {
  const { softRange, hardRange, description } = node.attributes[0] ?? {};
  const range = softRange ?? hardRange;
  const field = (key: string, value: string, placeholder: string, given: "text" | "value") => (
    <div className="attribute">
      <span className="label">{key}</span>
      <TextField
        label={key}
        value={value}
        placeholder={placeholder}
        onCommit={(typed) => {
          const slot = { node: node.id, key };
          edit(typed ? { op: "set", ...slot, [given]: typed } : { op: "reset", ...slot });
        }}
      />
    </div>
  );
  return (
    <section>
      {field("range", range ? asText(range) : "", "such as [0, 1]", "text")}
      {field("description", description ?? "", "", "value")}
    </section>
  );
}

function NodeInspector({ node }: { node: GraphNode }) {
  const problems = useProblems(node);
  const computes = node.kind !== "input" && node.kind !== "time";
  const row = (attribute: Attribute) => (
    <AttributeRow
      key={attribute.key}
      node={node.id}
      attribute={attribute}
      connectable={computes}
      problems={problems.get(attribute.key) ?? kNone}
    />
  );
  const attributes = node.attributes
    .filter((each) => !each.hidden || each.given !== "default")
    .sort((a, b) => (a.order ?? kLast) - (b.order ?? kLast));
  return (
    <>
      <header className="lines">
        <div className="line">
          <TextField
            className="name"
            label="Name"
            value={node.name}
            onCommit={(name) => void rename(node, name)}
          />
          <CommandButton name="open" hideIfIdle />
          <CommandButton name="preview" />
          <CommandButton name="output" />
        </div>
        <div className="line">
          <i className="dot" style={{ background: categoryColor(node.category, 0.68) }} />
          <code className="written">
            {node.type} <span className="muted">→ {node.output.name}</span>
          </code>
        </div>
        {node.description && <p className="muted">{node.description}</p>}
        <ProblemNotes problems={problems.get("") ?? kNone} />
      </header>
      {node.code !== undefined && (
        <CodeSection node={node} problems={problems.get("code") ?? kNone} />
      )}
      {attributes.length > 0 && (
        <section>
          <Groups attributes={attributes} depth={0} row={row} />
        </section>
      )}
      {node.kind === "input" && <InputSection node={node} />}
      {computes && attributes.length > 0 && <Presets node={node} />}
      {computes && <StateSection node={node} />}
    </>
  );
}

function Overview({ count }: { count: number }) {
  const info = useStudio(({ scopes, scope }) => scopes.find(({ name }) => name === scope));
  if (count > 1) {
    return (
      <header className="lines">
        <h2>{count} nodes</h2>
        <div className="line">
          <CommandButton name="duplicate" />
          <CommandButton name="group" />
          <CommandButton name="block" />
          <CommandButton name="remove" />
        </div>
      </header>
    );
  }
  return (
    <header className="lines">
      <h2>{info?.name ? `Subgraph ${info.name}` : "Main graph"}</h2>
      {info?.description && <p>{info.description}</p>}
      <p className="muted">Select a node to edit its attributes.</p>
    </header>
  );
}

export function Inspector() {
  const count = useStudio((state) => state.selected.length);
  const node = useStudio(({ selected, nodes }) => nodes.get(selected[0] ?? ""));
  return (
    <aside className="inspector" aria-label="Attributes">
      {node && count === 1 ? (
        <NodeInspector key={node.id} node={node} />
      ) : (
        <Overview count={count} />
      )}
    </aside>
  );
}
