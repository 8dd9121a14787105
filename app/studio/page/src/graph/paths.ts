// The editor shows a subgraph once, while the preview and the cost name each use of it.
import type { CostMessage } from "../preview/messages";
import type { GraphNode, NodeId, Scope } from "../protocol";
import type { Nodes } from "../session/store";

/** What `--show` takes for the node: in a subgraph, its first use. Nothing if it has none. */
export function showPath(node: GraphNode, nodes: Nodes, seen: Scope[] = []): string | undefined {
  if (node.scope === "") return node.name;
  if (seen.includes(node.scope)) return undefined;
  for (const use of nodes.values()) {
    if (use.kind !== "subgraph" || use.type !== node.scope) continue;
    const outer = showPath(use, nodes, [...seen, node.scope]);
    if (outer !== undefined) return `${outer}|${node.name}`;
  }
  return undefined;
}

/** The node that a path such as "clay|grit" leads to. */
export function nodeAt(path: string, nodes: Nodes): GraphNode | undefined {
  const [first = "", ...inner] = path.split("|");
  let node = nodes.get(first);
  for (const name of inner) node = node && nodes.get(`${node.type}|${name}`);
  return node ?? nodes.get(path);
}

/** The node that a part of the profile belongs to. Code in an attribute is its node's. */
export function ownerOf(part: string, nodes: Nodes): GraphNode | undefined {
  const holder = part.replace(/\/[^/|]*$/, "");
  return nodeAt(part, nodes) ?? (holder === part ? undefined : ownerOf(holder, nodes));
}

export interface Costs {
  /** Thread-cycles of each node of one scope, over all uses of that scope. */
  cycles: Map<NodeId, number>;
  dearest: number;
  /** Of the whole run. */
  total: number;
}

export function costsOf(cost: CostMessage, nodes: Nodes, scope: Scope): Costs {
  const cycles = new Map<NodeId, number>();
  let dearest = 0;
  for (const part of cost.nodes) {
    const node = ownerOf(part.name, nodes);
    if (node?.scope !== scope) continue;
    const sum = (cycles.get(node.id) ?? 0) + (node.kind === "subgraph" ? part.total : part.self);
    cycles.set(node.id, sum);
    dearest = Math.max(dearest, sum);
  }
  return { cycles, dearest, total: cost.cycles * cost.threads };
}

export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}
