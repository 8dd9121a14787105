import type { GraphNode } from "../protocol";
import type { Point } from "../widgets/overlay";
import { cardOf, kCardWidth, sourcesOf } from "./card";
import { kColumnStep, kRowGap, layOut, type Places } from "./layout";

/** The first place at or below `wanted` where a card of that height covers no other. */
export function freePlace(
  wanted: Point,
  height: number,
  nodes: GraphNode[],
  places: Places,
): Point {
  const column = nodes
    .flatMap((node) => {
      const place = places.get(node.id);
      const near = place && Math.abs(place.x - wanted.x) < kCardWidth;
      return near ? [{ top: place.y, bottom: place.y + cardOf(node).height }] : [];
    })
    .sort((a, b) => a.top - b.top);
  let y = wanted.y;
  for (const { top, bottom } of column) if (y < bottom && top < y + height) y = bottom + kRowGap;
  return { x: wanted.x, y };
}

/** To the left of a node that reads it, or else to the right of one that it reads. */
function besideNeighbour(node: GraphNode, nodes: GraphNode[], places: Places): Point {
  const reader = nodes.find((other) => places.has(other.id) && sourcesOf(other).includes(node.id));
  const neighbour = reader?.id ?? sourcesOf(node).find((id) => places.has(id));
  const place = neighbour === undefined ? undefined : places.get(neighbour);
  if (!place) return { x: 0, y: 0 };
  return { x: place.x + (reader ? -kColumnStep : kColumnStep), y: place.y };
}

/**
 * Where the nodes of one scope are drawn. One that has no `at` gets a place that it keeps while the
 * page is open, and which is not written to the file.
 */
export class Placer {
  private readonly chosen: Places = new Map();
  private before: GraphNode[] = [];

  place(nodes: GraphNode[]): Places {
    this.followRenames(nodes);
    const places: Places = new Map();
    const unplaced: GraphNode[] = [];
    for (const node of nodes) {
      const place = node.at ? { x: node.at[0], y: node.at[1] } : this.chosen.get(node.id);
      if (place) places.set(node.id, place);
      else unplaced.push(node);
    }
    const laidOut = unplaced.length > places.size ? layOut(nodes) : undefined;
    const alone = places.size === 0;
    for (const node of unplaced.reverse()) {
      const wanted = laidOut?.get(node.id) ?? besideNeighbour(node, nodes, places);
      const place = alone ? wanted : freePlace(wanted, cardOf(node).height, nodes, places);
      places.set(node.id, place);
      this.chosen.set(node.id, place);
    }
    return places;
  }

  /** A node that comes as one of its type goes is the same node under another name. */
  private followRenames(nodes: GraphNode[]): void {
    const present = new Set(nodes.map((node) => node.id));
    const gone = this.before.filter((node) => !present.has(node.id));
    this.before = nodes;
    for (const node of nodes.filter(({ id, at }) => !at && !this.chosen.has(id))) {
      const index = gone.findIndex((old) => old.type === node.type);
      const [old] = index < 0 ? [] : gone.splice(index, 1);
      const place = old && this.chosen.get(old.id);
      if (place) this.chosen.set(node.id, place);
    }
  }
}
