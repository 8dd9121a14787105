// What commands do to the selected nodes.
import type { Edit, GraphNode, State } from "../protocol";
import { apply, edit, preview } from "../session/server";
import { enter, nodesOf, refuse, selectedNodes, studio } from "../session/store";
import { askName } from "../widgets/Dialog";
import { openMenu } from "../widgets/Menu";
import type { Point } from "../widgets/overlay";
import { categoryColor } from "./colors";
import { wiresOf } from "./elements";
import { layOut, type Places } from "./layout";
import { applyAndSelect } from "./library";
import { showPath } from "./paths";
import { frame, reveal } from "./view";

export function moves(places: Places): Edit[] {
  return [...places].map(([node, { x, y }]) => {
    return { op: "move", node, at: [Math.round(x), Math.round(y)] };
  });
}

export async function arrange(): Promise<void> {
  const { nodes, scope } = studio();
  if (await apply(moves(layOut(nodesOf(nodes, scope))))) frame();
}

/** Later elements of a list first, so that taking one out does not renumber the next. */
function lastFirst(a: string, b: string): number {
  return b.localeCompare(a, "en", { numeric: true });
}

export async function removeSelection(): Promise<void> {
  const { nodes, scope, selected, selectedWires } = studio();
  const going = new Set(selected);
  const wires = wiresOf(nodesOf(nodes, scope)).filter(
    ({ id, source, target }) =>
      selectedWires.includes(id) && !going.has(source) && !going.has(target),
  );
  if (going.size === 0 && wires.some((wire) => !wire.data?.slot)) {
    refuse("Code makes that connection: change the code to remove it.");
    return;
  }
  const cuts = wires
    .flatMap((wire) => wire.data?.slot ?? [])
    .sort((a, b) => lastFirst(a.key, b.key))
    .map((slot): Edit => ({ op: "disconnect", ...slot }));
  const removals = selectedNodes()
    .filter((node) => node.kind !== "time")
    .map((node) => node.id)
    .sort(lastFirst)
    .map((node): Edit => ({ op: "remove", node }));
  await apply([...cuts, ...removals]);
}

export async function rename(node: GraphNode, typed?: string): Promise<void> {
  const name = typed ?? (await askName(`Rename ${node.name}`, "Rename", node.name));
  if (name && name !== node.name) await applyAndSelect([{ op: "rename", node: node.id, name }]);
}

export async function group(): Promise<void> {
  const nodes = studio().selected;
  const name = await askName("Make a subgraph of the selected nodes", "Make subgraph");
  if (name) await applyAndSelect([{ op: "group", nodes, name }]);
}

/** Back to normal, if they all have that state. */
export async function toggleState(wanted: State): Promise<void> {
  const nodes = selectedNodes();
  const state = nodes.every((node) => node.state === wanted) ? "normal" : wanted;
  await apply(nodes.map((node) => ({ op: "state", node: node.id, state })));
}

export function togglePreview(node: GraphNode): void {
  const path = showPath(node, studio().nodes);
  if (path === undefined) refuse(`Nothing uses ${node.scope}, so its nodes have no picture.`);
  else preview.show(preview.view().show === path ? "" : path);
}

export function toggleOutput({ id, scope }: GraphNode): void {
  const output = studio().scopes.find(({ name }) => name === scope)?.output;
  edit({ op: "output", scope, node: output === id ? null : id });
}

/** Whether it is a use of one of this file's subgraphs. */
export function canOpen(node: GraphNode): boolean {
  return node.kind === "subgraph" && studio().scopes.some(({ name }) => name === node.type);
}

export function open(node: GraphNode): void {
  if (canOpen(node)) enter(node.type);
}

export function findNode(at: Point): void {
  const items = [...studio().nodes.values()].map((node) => ({
    label: node.id,
    hint: node.type,
    description: `${node.type}: ${node.description}`,
    color: categoryColor(node.category, 0.68),
    run: () => reveal(node.id),
  }));
  openMenu(at, { title: "Find a node", items, searchable: true, empty: "There are no nodes." });
}
