// Adding nodes.
import type { Edit, NodeId, NodeType, Slot } from "../protocol";
import { apply, edit, request } from "../session/server";
import { nodesOf, select, studio } from "../session/store";
import { ask, askName } from "../widgets/Dialog";
import { type MenuItem, openMenu } from "../widgets/Menu";
import type { Point } from "../widgets/overlay";
import { kHeaderHeight } from "./card";
import { categoryColor } from "./colors";
import { freePlace } from "./placer";
import { currentPlaces, toGraph } from "./view";

/** What a new node is connected to, and the types of node that fit there. */
export interface Wiring {
  feeds?: Slot;
  reads?: NodeId;
  types: string[];
}

const kCode: NodeType = {
  name: "code",
  category: "code",
  description: "An MDL expression or function body, which may read any node",
  outputs: [],
  attributes: [],
};

const kNewCardHeight = 3 * kHeaderHeight;

/** Makes the edits, and selects the nodes that come of them. */
export async function applyAndSelect(edits: Edit[]): Promise<void> {
  const made = await apply(edits);
  if (made?.length) select(made);
}

function freeAt(wanted: Point): [number, number] {
  const { nodes, scope } = studio();
  const { x, y } = freePlace(wanted, kNewCardHeight, nodesOf(nodes, scope), currentPlaces());
  return [Math.round(x), Math.round(y)];
}

/** The name of the type that the wire carries. */
function typeOnWire({ feeds, reads }: Wiring): string | undefined {
  const node = studio().nodes.get(feeds?.node ?? reads ?? "");
  const type = feeds
    ? node?.attributes.find(({ key }) => feeds.key.split("/")[0] === key)?.type
    : node?.output;
  return (type?.kind === "array" ? type.element : type)?.name;
}

/** Those that fit. Through conversions most do, so the categories that give its type come first. */
function typesFor(all: NodeType[], wiring: Wiring): NodeType[] {
  const fitting = all.filter(({ name }) => wiring.types.includes(name));
  const wanted = typeOnWire(wiring) ?? "";
  const likely = new Set(
    fitting.filter(({ outputs }) => outputs[0] === wanted).map((type) => type.category),
  );
  return fitting.sort((a, b) => Number(likely.has(b.category)) - Number(likely.has(a.category)));
}

/** An item for each type of node. `place` is in the graph. */
export function libraryItems(place: Point, wiring?: Wiring): MenuItem[] {
  const { types, scope } = studio();
  const { feeds, reads } = wiring ?? {};
  const all = [kCode, ...types.filter((type) => type.name !== kCode.name)];
  return (wiring ? typesFor(all, wiring) : all).map((type) => ({
    label: type.name,
    group: type.category,
    hint: type.outputs.length > 2 ? `${type.outputs[0] ?? ""}, …` : type.outputs.join(", "),
    color: categoryColor(type.category, 0.68),
    description: type.description,
    run: () =>
      applyAndSelect([{ op: "add", type: type.name, scope, at: freeAt(place), feeds, reads }]),
  }));
}

export function openLibrary(at: Point, wiring?: Wiring, place = toGraph(at)): void {
  const what = wiring?.feeds ? ` for ${wiring.feeds.key}` : wiring ? " that reads it" : "";
  openMenu(at, {
    title: `Add a node${what}`,
    items: libraryItems(place, wiring),
    searchable: true,
    empty: "No type of node fits.",
  });
}

export function addInput(at: Point): void {
  const { valueTypes, scope } = studio();
  async function add(type: string) {
    const name = await askName(`Add an input of type ${type}`, "Add");
    if (name)
      await applyAndSelect([{ op: "addInput", type, scope, name, at: freeAt(toGraph(at)) }]);
  }
  const items = valueTypes.map((type) => ({ label: type, run: () => add(type) }));
  openMenu(at, { title: "Add an input", items, searchable: true });
}

async function importModule(): Promise<void> {
  const name = await ask({
    title: "Import a module",
    note: "Its functions and materials become types of node.",
    field: { label: "Name", value: "::" },
    action: "Import",
  });
  if (name) edit({ op: "import", name });
}

export async function importFile(at: Point): Promise<void> {
  const found = await request("files", { endings: [".mdl", ".yaml", ".yml"] });
  if (!found) return;
  const items = found.files
    .filter((name) => name !== studio().file?.name)
    .map((name): MenuItem => ({ label: name, run: () => edit({ op: "import", name }) }));
  items.push({ label: "A module, by its name…", run: importModule });
  openMenu(at, { title: "Import", items, searchable: true });
}
