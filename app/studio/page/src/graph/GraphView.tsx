import {
  Background,
  Controls,
  type EdgeChange,
  type NodeChange,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
  useStore,
} from "@xyflow/react";
import { type MouseEvent as ReactMouseEvent, useCallback, useState } from "react";

import { apply, edit } from "../session/server";
import { select, studio, update, useStudio } from "../session/store";
import { commandItems, kCanvasMenu, kNodeMenu } from "../shell/commands";
import { openMenu } from "../widgets/Menu";
import { atPointer } from "../widgets/overlay";
import { moves, open } from "./actions";
import { connect, endWire, startWire } from "./connecting";
import type { CardNode, Wire } from "./elements";
import type { Places } from "./layout";
import { openLibrary } from "./library";
import { NodeCard } from "./NodeCard";
import { EmptyHint, Legend, ScopeBar } from "./panels";
import { useCards, useScopeNodes, useWires } from "./useElements";
import { canvas, kFit } from "./view";

/** Below this zoom a card's rows cannot be read, and only its name is drawn. */
const kFarZoom = 0.4;

/** With more nodes than this, only those in view are in the document. */
const kMostKept = 60;

/** During a drag, a sheet over the canvas spares the browser finding what is under the pointer. */
function shield(on: boolean): void {
  canvas.element?.toggleAttribute("data-shielded", on);
}

function withSelection(ids: string[], changes: (NodeChange | EdgeChange)[]): string[] {
  const selections = changes.filter((change) => change.type === "select");
  if (selections.length === 0) return ids;
  const result = new Set(ids);
  for (const { id, selected } of selections) {
    if (selected) result.add(id);
    else result.delete(id);
  }
  return [...result];
}

function openSelectionMenu(event: ReactMouseEvent): void {
  event.preventDefault();
  const { selected } = studio();
  const title = selected.length === 1 ? (selected[0] ?? "") : `${selected.length} nodes`;
  openMenu(atPointer(event), { title, items: commandItems(kNodeMenu, atPointer(event)) });
}

function openWireMenu(event: ReactMouseEvent, wire: Wire): void {
  event.preventDefault();
  const at = atPointer(event);
  const slot = wire.data?.slot;
  const items = slot && [
    { label: "Swizzle, or read a part…", run: () => connect(wire.source, slot, at, true) },
    { label: "Disconnect", hint: "Delete", run: () => edit({ op: "disconnect", ...slot }) },
  ];
  openMenu(at, { title: wire.ariaLabel ?? "", items: items ?? [], empty: "Code makes this wire." });
}

const kSettings: ReactFlowProps<CardNode, Wire> = {
  nodeTypes: { card: NodeCard },
  colorMode: "dark",
  minZoom: 0.03,
  maxZoom: 2,
  fitViewOptions: kFit,
  deleteKeyCode: null,
  zoomOnDoubleClick: false,
  connectOnClick: false,
  connectionRadius: 10,
  selectionMode: SelectionMode.Partial,
  onInit: (flow) => (canvas.flow = flow),
  onMove: (event) => {
    if (event?.type === "mousemove") shield(true);
  },
  onMoveEnd: () => shield(false),
  onConnectStart: (_, start) => void startWire(start),
  onConnectEnd: (event, end) => void endWire(event, end),
  onEdgesChange: (changes) => {
    update({ selectedWires: withSelection(studio().selectedWires, changes) });
  },
  onNodeDoubleClick: (_, card) => open(card.data.node),
  onNodeContextMenu: (event, card) => {
    if (!card.selected) select([card.id]);
    openSelectionMenu(event);
  },
  onSelectionContextMenu: openSelectionMenu,
  onEdgeContextMenu: openWireMenu,
  onPaneContextMenu: (event) => {
    event.preventDefault();
    const at = atPointer(event);
    openMenu(at, { title: "Graph", items: commandItems(kCanvasMenu, at) });
  },
  onDoubleClick: (event) => {
    if ((event.target as Element).matches(".react-flow__pane")) openLibrary(atPointer(event));
  },
};

/** A dragged node is drawn where the pointer has it, until the server has its new place. */
function useDragging(): [Places, (changes: NodeChange<CardNode>[]) => void] {
  const [dragged, setDragged] = useState<Places>(new Map());
  const onNodesChange = useCallback((changes: NodeChange<CardNode>[]) => {
    const selected = withSelection(studio().selected, changes);
    if (selected !== studio().selected) update({ selected });
    const moved = changes.filter((change) => change.type === "position");
    if (moved.length === 0) return;
    const places: Places = new Map(
      moved.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])),
    );
    setDragged(places);
    const dragging = moved.some((change) => change.dragging);
    shield(dragging);
    if (dragging) return;
    void apply(moves(places)).then(() => setDragged((now) => (now === places ? new Map() : now)));
  }, []);
  return [dragged, onNodesChange];
}

export function GraphView() {
  const nodes = useScopeNodes();
  const [dragged, onNodesChange] = useDragging();
  const cards = useCards(nodes, dragged);
  const wires = useWires(nodes);
  const [fitsAtFirst] = useState(nodes.length > 0);
  const far = useStore((state) => state.transform[2] < kFarZoom);
  const readable = useStudio((state) => state.readable);
  return (
    <section
      className={far ? "graph far" : "graph"}
      aria-label="Graph"
      ref={(element) => {
        canvas.element = element;
      }}
      onPointerMove={(event) => (canvas.pointer = atPointer(event))}
      onPointerLeave={() => (canvas.pointer = undefined)}
    >
      <ReactFlow
        {...kSettings}
        nodes={cards}
        edges={wires}
        onNodesChange={onNodesChange}
        fitView={fitsAtFirst}
        onlyRenderVisibleElements={nodes.length > kMostKept}
      >
        {!far && <Background gap={24} />}
        <Controls showInteractive={false} fitViewOptions={kFit} position="bottom-right" />
      </ReactFlow>
      <ScopeBar />
      <Legend />
      {nodes.length === 0 && <EmptyHint readable={readable} />}
    </section>
  );
}
