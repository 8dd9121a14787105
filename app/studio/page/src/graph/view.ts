// The canvas, for commands that come from outside it.
import type { ReactFlowInstance } from "@xyflow/react";

import type { NodeId, Scope } from "../protocol";
import { enter, nodesOf, select, studio } from "../session/store";
import type { Point } from "../widgets/overlay";
import { kCardWidth } from "./card";
import type { CardNode } from "./elements";
import type { Places } from "./layout";
import { Placer } from "./placer";

type Flow = Pick<ReactFlowInstance<CardNode>, "screenToFlowPosition" | "fitView">;

export const canvas: { flow?: Flow; element?: Element | null; pointer?: Point } = {};
export const kFit = { padding: 0.05, maxZoom: 1 };

const placers = new Map<Scope, Placer>();

export function placerOf(scope: Scope): Placer {
  const placer = placers.get(scope) ?? new Placer();
  placers.set(scope, placer);
  return placer;
}

export function currentPlaces(): Places {
  const { nodes, scope } = studio();
  return placerOf(scope).place(nodesOf(nodes, scope));
}

/** On the screen: the pointer if it is over the canvas, or else near the middle. */
export function workingPoint(): Point {
  const box = canvas.element?.getBoundingClientRect() ?? new DOMRect();
  return canvas.pointer ?? { x: box.x + (box.width - kCardWidth) / 2, y: box.y + box.height / 3 };
}

export function toGraph(screen: Point): Point {
  return canvas.flow?.screenToFlowPosition(screen) ?? screen;
}

/** Brings those nodes into view, or else all. It waits for the canvas to draw the latest model. */
export function frame(ids?: NodeId[]): void {
  setTimeout(() => {
    void canvas.flow?.fitView({ ...kFit, nodes: ids?.map((id) => ({ id })), duration: 200 });
  });
}

export function reveal(id: NodeId): void {
  const node = studio().nodes.get(id);
  if (!node) return;
  enter(node.scope);
  select([id]);
  frame([id]);
}
