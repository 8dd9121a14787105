import type { ReactNode } from "react";
import { create } from "zustand";

import type {
  FileState,
  GraphNode,
  ModelMessage,
  NodeId,
  NodeType,
  Problem,
  Scope,
  ScopeInfo,
} from "../protocol";

export type Nodes = ReadonlyMap<NodeId, GraphNode>;

export interface Studio {
  // What the server last said.
  connection: "opening" | "open" | "lost";
  revision: number;
  nodes: Nodes;
  scopes: ScopeInfo[];
  problems: Problem[];
  readable: boolean;
  file?: FileState;
  types: NodeType[];
  valueTypes: string[];
  /** The YAML, a moment behind the model. */
  text?: string;

  // What the user is doing.
  scope: Scope;
  selected: NodeId[];
  selectedWires: string[];
  /** While a wire is dragged from an output: the keys of each node that could read it. */
  fitting?: ReadonlyMap<NodeId, string[]>;
  showsText: boolean;
  colorsByCost: boolean;
  /** A menu or a dialog. */
  overlay?: ReactNode;
  message?: { kind: "refusal" | "notice"; text: string };
}

export const useStudio = create<Studio>(() => ({
  connection: "opening",
  revision: 0,
  nodes: new Map(),
  scopes: [],
  problems: [],
  readable: true,
  types: [],
  valueTypes: [],
  scope: "",
  selected: [],
  selectedWires: [],
  showsText: false,
  colorsByCost: true,
}));

export const studio = useStudio.getState;
export const update = useStudio.setState;

export function takeModel(model: ModelMessage): void {
  const before = studio();
  const nodes = new Map(model.reset ? [] : before.nodes);
  for (const id of model.removed) nodes.delete(id);
  for (const node of model.nodes) nodes.set(node.id, node);
  const { revision, scopes, problems, readable, file } = model;
  update({
    connection: "open",
    revision,
    nodes,
    scopes,
    problems,
    readable,
    file,
    scope: scopes.some(({ name }) => name === before.scope) ? before.scope : "",
    selected: before.selected.filter((id) => nodes.has(id)),
    showsText: before.showsText || !readable,
  });
  // A file of one node, such as an MDL material, opens with its parameters at hand.
  if (before.connection === "opening" && nodes.size === 1) select([...nodes.keys()]);
}

export function select(selected: NodeId[]): void {
  update({ selected, selectedWires: [] });
}

export function enter(scope: Scope): void {
  update({ scope, selected: [], selectedWires: [] });
}

export function nodesOf(nodes: Nodes, scope: Scope): GraphNode[] {
  return [...nodes.values()].filter((node) => node.scope === scope);
}

export function selectedNodes({ selected, nodes }: Studio = studio()): GraphNode[] {
  return selected.flatMap((id) => nodes.get(id) ?? []);
}

export function refuse(text: string): void {
  update({ message: { kind: "refusal", text } });
}

export function notify(text: string): void {
  update({ message: { kind: "notice", text } });
}
