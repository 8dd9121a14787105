// From the model to what React Flow draws.
import { type Edge, type Node, type NodeHandle, Position } from "@xyflow/react";

import type { GraphNode, Link, NodeId, Slot } from "../protocol";
import type { Point } from "../widgets/overlay";
import { cardOf, kCardWidth, kHeaderHeight, kRowHeight } from "./card";
import { typeColor } from "./colors";

/** All that a card shows besides the node itself. */
export type Badges = {
  /** The first problem's message. */
  problem?: string;
  failing: boolean;
  isOutput: boolean;
  previewed: boolean;
  /** Its colour by cost, and its share of the cycles. */
  heat?: string;
  share?: string;
};

export type CardNode = Node<{ node: GraphNode } & Badges, "card">;

/** A wire that code makes has no slot, since only the code can change it. */
export type Wire = Edge<{ slot?: Slot }>;

export const kOutput = "$";
const kSocket = 10;

/** Given with the node, so that wires follow at once when its rows change. */
function sockets(node: GraphNode): NodeHandle[] {
  const at = (x: number, y: number) => {
    return { x: x - kSocket / 2, y: y - kSocket / 2, width: kSocket, height: kSocket };
  };
  return [
    { id: kOutput, type: "source", position: Position.Right, ...at(kCardWidth, kHeaderHeight / 2) },
    ...cardOf(node).rows.map((row, index): NodeHandle => {
      const place = at(0, kHeaderHeight + (index + 0.5) * kRowHeight);
      return { id: row.key, type: "target", position: Position.Left, ...place };
    }),
  ];
}

export function cardNode(data: CardNode["data"], position: Point, selected: boolean): CardNode {
  const size = { width: kCardWidth, height: cardOf(data.node).height };
  const handles = sockets(data.node);
  const id = data.node.id;
  return { id, type: "card", data, position, selected, handles, measured: size, ...size };
}

/** What part is read, and into which component. It stands on the row, unless that has several wires. */
export function wireLabel(link: Link): string | undefined {
  const steps = [link.attribute, link.steps].filter(Boolean).join(".");
  const read = (steps && `.${steps}`) + (link.previous ? "@previous" : "");
  const component = link.key?.split(".")[1];
  return [read, component && `→ ${component}`].filter(Boolean).join(" ") || undefined;
}

/** Those between these nodes. A card names what it reads from another scope. */
export function wiresOf(nodes: GraphNode[]): Wire[] {
  const byId = new Map<NodeId, GraphNode>(nodes.map((node) => [node.id, node]));
  return nodes.flatMap((node) =>
    cardOf(node).rows.flatMap((row) =>
      row.links.flatMap((link, index): Wire[] => {
        const source = byId.get(link.from);
        if (!source) return [];
        const indirect = link.attribute !== undefined || link.previous;
        return [
          {
            id: JSON.stringify([node.id, row.key, index, link.from]),
            source: source.id,
            sourceHandle: kOutput,
            target: node.id,
            targetHandle: row.key,
            label: row.links.length > 1 ? wireLabel(link) : undefined,
            ariaLabel: `${source.name} to ${node.name}.${row.key}`,
            className: indirect ? "indirect" : undefined,
            style: { stroke: typeColor(source.output) },
            data: { slot: link.key === undefined ? undefined : { node: node.id, key: link.key } },
          },
        ];
      }),
    ),
  );
}
