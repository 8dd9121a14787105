// Making connections. The server says what fits; these only put its answers before the user.
import type { FinalConnectionState, OnConnectStartParams } from "@xyflow/react";

import type { Choice, NodeId, Slot } from "../protocol";
import { connection, edit, request } from "../session/server";
import { refuse, studio, update } from "../session/store";
import { type MenuItem, openMenu } from "../widgets/Menu";
import { atPointer, type Point } from "../widgets/overlay";
import { kCardWidth } from "./card";
import { categoryColor } from "./colors";
import { kColumnStep } from "./layout";
import { libraryItems, openLibrary } from "./library";
import { currentPlaces, toGraph } from "./view";

function nameOf(id: NodeId): string {
  return studio().nodes.get(id)?.name ?? id;
}

function choiceItem(slot: Slot, { from, steps, previous, type }: Choice): MenuItem {
  return {
    label: nameOf(from) + (steps && `.${steps}`) + (previous ? "@previous" : ""),
    hint: type,
    run: () => edit({ op: "connect", ...slot, from, steps, previous }),
  };
}

/** Connects the whole output if it fits, and else asks which part; or always asks. */
export async function connect(from: NodeId, slot: Slot, at: Point, asks = false): Promise<void> {
  const answer = await request("choices", { ...slot, from });
  if (!answer) return;
  const [best] = answer.choices;
  const items = answer.choices.map((choice) => choiceItem(slot, choice));
  if (!best) refuse(answer.reason);
  else if (!asks && best.steps === "" && !best.previous) items[0]?.run();
  else
    openMenu(at, {
      title: `Connect to ${slot.key}`,
      note: answer.reason,
      items,
      searchable: items.length > 12,
    });
}

/** The picker: every node that could feed the slot, then every type of node that could. */
export async function pickSource(slot: Slot, at: Point): Promise<void> {
  const answer = await request("sources", slot);
  if (!answer) return;
  const existing = answer.choices.map((choice) => ({
    ...choiceItem(slot, choice),
    group: "in this graph",
    color: categoryColor(studio().nodes.get(choice.from)?.category ?? "", 0.68),
  }));
  const { x, y } = currentPlaces().get(slot.node) ?? { x: 0, y: 0 };
  const fresh = libraryItems({ x: x - kColumnStep, y }, { feeds: slot, types: answer.types });
  openMenu(at, {
    title: `Connect to ${slot.key}`,
    items: [...existing, ...fresh.map((item) => ({ ...item, group: `new: ${item.group ?? ""}` }))],
    searchable: true,
    empty: "Nothing can be connected here.",
  });
}

let drags = 0;

/** While a wire is dragged from an output, the rows that could take it stand out. */
export async function startWire({ nodeId, handleType }: OnConnectStartParams): Promise<void> {
  const drag = ++drags;
  if (nodeId === null || handleType !== "source") return;
  const reply = await connection.request("targets", { from: nodeId });
  if (!reply.ok || drag !== drags) return;
  const fitting = new Map<NodeId, string[]>();
  for (const { node, key } of reply.slots) fitting.set(node, [...(fitting.get(node) ?? []), key]);
  update({ fitting });
}

interface Drop {
  at: Point;
  node?: NodeId;
  key?: string;
  asks: boolean;
}

async function dropOutput(from: NodeId, { at, node, key, asks }: Drop): Promise<void> {
  if (node !== undefined && key !== undefined) {
    await connect(from, { node, key }, at, asks);
    return;
  }
  if (node === from) return;
  const answer = await request("targets", { from });
  if (!answer) return;
  if (node === undefined) {
    openLibrary(at, { reads: from, types: answer.types });
    return;
  }
  const items = answer.slots
    .filter((slot) => slot.node === node)
    .map((slot) => ({ label: slot.key, run: () => connect(from, slot, at, asks) }));
  if (items.length === 0) refuse(`No attribute of ${nameOf(node)} can read ${nameOf(from)}.`);
  else openMenu(at, { title: `Connect to ${nameOf(node)}`, items });
}

async function dropInput(slot: Slot, { at, node, asks }: Drop): Promise<void> {
  if (node !== undefined) {
    if (node !== slot.node) await connect(node, slot, at, asks);
    return;
  }
  const answer = await request("sources", slot);
  const { x, y } = toGraph(at);
  if (answer) openLibrary(at, { feeds: slot, types: answer.types }, { x: x - kCardWidth, y });
}

/** A wire may be dropped on a socket, anywhere on a row or a card, or on empty space. */
export async function endWire(
  event: MouseEvent | TouchEvent,
  { fromHandle, toHandle }: FinalConnectionState,
): Promise<void> {
  ++drags;
  update({ fitting: undefined });
  const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
  if (!fromHandle || !pointer) return;
  const at = atPointer(pointer);
  const under = document.elementFromPoint(at.x, at.y);
  if (!under?.closest(".react-flow")) return;
  const snapped = toHandle?.type === fromHandle.type ? undefined : toHandle;
  const drop: Drop = {
    at,
    node: snapped?.nodeId ?? under.closest<HTMLElement>("[data-node]")?.dataset.node,
    key: snapped?.id ?? under.closest<HTMLElement>("[data-key]")?.dataset.key,
    asks: event.shiftKey,
  };
  if (fromHandle.type === "source") await dropOutput(fromHandle.nodeId, drop);
  else await dropInput({ node: fromHandle.nodeId, key: fromHandle.id ?? "" }, drop);
}
