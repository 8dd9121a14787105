// What a node's card shows, and so how large it is. Layout needs that before anything is drawn.
import type { Attribute, GraphNode, Link } from "../protocol";

// These agree with graph.css.
export const kCardWidth = 152;
export const kHeaderHeight = 38;
export const kRowHeight = 20;
const kFootHeight = 5;

/** More are shown only if they are connected, or must be given. */
const kUsualRows = 5;

export interface Row {
  key: string;
  links: Link[];
  /** None for the rows of what code and presets read. */
  attribute?: Attribute;
}

export interface Card {
  rows: Row[];
  /** Attributes that have no row. */
  more: number;
  height: number;
}

/** Lower is more worth a row, and 0 always has one. */
function priority(attribute: Attribute): number {
  if (attribute.links.length > 0 || attribute.default === undefined) return 0;
  if (attribute.given !== "default") return 1;
  return (attribute.type.element ?? attribute.type).kind === "opaque" ? 2 : 3;
}

function makeCard(node: GraphNode): Card {
  const visible = node.attributes.filter((each) => !each.hidden || each.links.length > 0);
  const chosen = new Set(
    [...visible]
      .sort((a, b) => priority(a) - priority(b))
      .filter((each, index) => index < kUsualRows || priority(each) === 0),
  );
  const rows: Row[] = visible
    .filter((attribute) => chosen.has(attribute))
    .map((attribute) => ({ key: attribute.key, links: attribute.links, attribute }));
  const readBy = (preset: boolean) =>
    node.codeLinks?.filter(({ key }) => (key?.startsWith("preset") ?? false) === preset) ?? [];
  if (node.code !== undefined) rows.unshift({ key: "code", links: readBy(false) });
  if (readBy(true).length > 0) rows.push({ key: "preset", links: readBy(true) });
  const more = visible.length - chosen.size;
  const lines = rows.length + (more > 0 ? 1 : 0);
  return { rows, more, height: kHeaderHeight + lines * kRowHeight + kFootHeight };
}

const cards = new WeakMap<GraphNode, Card>();

export function cardOf(node: GraphNode): Card {
  const card = cards.get(node) ?? makeCard(node);
  cards.set(node, card);
  return card;
}

/** The nodes that it reads, in the order of its rows. */
export function sourcesOf(node: GraphNode): string[] {
  return cardOf(node).rows.flatMap((row) => row.links.map((link) => link.from));
}
