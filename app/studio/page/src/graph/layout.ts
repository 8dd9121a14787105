import { Graph, layout } from "@dagrejs/dagre";

import type { GraphNode, NodeId } from "../protocol";
import type { Point } from "../widgets/overlay";
import { cardOf, kCardWidth, sourcesOf } from "./card";

export type Places = Map<NodeId, Point>;

const kColumnGap = 46;
export const kRowGap = 22;
export const kColumnStep = kCardWidth + kColumnGap;

/**
 * dagre makes a node of each column that a wire crosses, and takes about a second for this many.
 * It also recurses along every chain.
 */
const kMostForDagre = { work: 3000, columns: 400 };

/** A card. Layout goes by their indices, since dagre keeps names as keys of plain objects. */
interface Box extends Point {
  width: number;
  height: number;
  sources: number[];
  /** From the right. */
  column: number;
}

/** Each box before those that read it, but for feedback. */
function sourcesFirst(boxes: Box[]): Box[] {
  const order: Box[] = [];
  const seen = new Set<Box>();
  const stack = boxes.map((box) => ({ box, done: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { box, done } = top;
    if (done) order.push(box);
    if (seen.has(box)) continue;
    seen.add(box);
    stack.push({ box, done: true });
    for (const source of box.sources.flatMap((index) => boxes[index] ?? []).reverse()) {
      stack.push({ box: source, done: false });
    }
  }
  return order;
}

/** Each box in the column before its nearest reader's. Gives the columns that wires cross, in all. */
function stackInColumns(boxes: Box[]): number {
  const order = sourcesFirst(boxes);
  const settled = new Set<Box>();
  const sourcesOfBox = (box: Box) => box.sources.flatMap((index) => boxes[index] ?? []);
  for (const box of order.toReversed()) {
    settled.add(box);
    for (const source of sourcesOfBox(box)) {
      if (!settled.has(source)) source.column = Math.max(source.column, box.column + 1);
    }
  }
  const heights: number[] = [];
  let crossed = 0;
  for (const box of order) {
    const top = heights[box.column] ?? 0;
    heights[box.column] = top + box.height + kRowGap;
    box.x = -box.column * kColumnStep;
    box.y = top + box.height / 2;
    for (const source of sourcesOfBox(box)) crossed += Math.abs(source.column - box.column);
  }
  for (const box of boxes) box.y -= (heights[box.column] ?? 0) / 2;
  return crossed;
}

function untangle(boxes: Box[]): void {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", ranksep: kColumnGap, nodesep: kRowGap, edgesep: 6 });
  const labels = boxes.map(({ width, height }) => ({ width, height, x: 0, y: 0 }));
  labels.forEach((label, index) => graph.setNode(String(index), label));
  boxes.forEach(({ sources }, index) => {
    for (const from of sources) if (from !== index) graph.setEdge(String(from), String(index), {});
  });
  layout(graph);
  boxes.forEach((box, index) => Object.assign(box, labels[index]));
}

/** Each node to the right of what it reads, with few wires crossing unless the graph is huge. */
export function layOut(nodes: GraphNode[]): Places {
  const indices = new Map(nodes.map((node, index) => [node.id, index]));
  const boxes = nodes.map((node) => {
    const sources = sourcesOf(node).flatMap((id) => indices.get(id) ?? []);
    const size = { width: kCardWidth, height: cardOf(node).height };
    return { id: node.id, ...size, sources, column: 0, x: 0, y: 0 };
  });
  const work = boxes.length + stackInColumns(boxes);
  const shallow = boxes.every((box) => box.column < kMostForDagre.columns);
  if (shallow && work <= kMostForDagre.work) untangle(boxes);
  return new Map(
    boxes.map(({ id, x, y, height }) => [id, { x: Math.round(x), y: Math.round(y - height / 2) }]),
  );
}
