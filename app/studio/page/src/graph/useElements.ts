import { useMemo, useRef } from "react";
import { shallow } from "zustand/shallow";

import { heat } from "../heat";
import { useCost, usePreviewView } from "../preview";
import type { GraphNode, NodeId, Problem } from "../protocol";
import { preview } from "../session/server";
import { nodesOf, useStudio } from "../session/store";
import { type CardNode, cardNode, type Wire, wiresOf } from "./elements";
import type { Places } from "./layout";
import { type Costs, costsOf, nodeAt, percent } from "./paths";
import { placerOf } from "./view";

export function useScopeNodes(): GraphNode[] {
  const nodes = useStudio((state) => state.nodes);
  const scope = useStudio((state) => state.scope);
  return useMemo(() => nodesOf(nodes, scope), [nodes, scope]);
}

export function useCosts(): Costs | undefined {
  const cost = useCost(preview);
  const nodes = useStudio((state) => state.nodes);
  const scope = useStudio((state) => state.scope);
  return useMemo(() => (cost ? costsOf(cost, nodes, scope) : undefined), [cost, nodes, scope]);
}

/** The first error of each node, or else its first warning. */
function worstProblems(problems: Problem[]): Map<NodeId | undefined, Problem> {
  const worst = new Map<NodeId | undefined, Problem>();
  for (const problem of problems) {
    const known = worst.get(problem.node);
    if (!known || (known.severity === "warning" && problem.severity === "error")) {
      worst.set(problem.node, problem);
    }
  }
  return worst;
}

function useCardData(nodes: GraphNode[]): CardNode["data"][] {
  const costs = useCosts();
  const { show } = usePreviewView(preview);
  const previewed = useStudio((state) => nodeAt(show, state.nodes)?.id);
  const output = useStudio(
    ({ scopes, scope }) => scopes.find(({ name }) => name === scope)?.output,
  );
  const problems = useStudio((state) => state.problems);
  const colorsByCost = useStudio((state) => state.colorsByCost);
  return useMemo(() => {
    const worst = worstProblems(problems);
    return nodes.map((node) => {
      const cycles = costs?.cycles.get(node.id) ?? 0;
      return {
        node,
        problem: worst.get(node.id)?.message,
        failing: worst.get(node.id)?.severity === "error",
        isOutput: node.id === output,
        previewed: node.id === previewed,
        heat: costs && colorsByCost ? heat(cycles / (costs.dearest || 1)) : undefined,
        share: costs && cycles > 0 ? percent(cycles / costs.total) : undefined,
      };
    });
  }, [nodes, costs, colorsByCost, problems, output, previewed]);
}

/** React Flow draws again whatever is a new object, so a card that is as it was stays the same one. */
export function useCards(nodes: GraphNode[], dragged: Places): CardNode[] {
  const data = useCardData(nodes);
  const scope = useStudio((state) => state.scope);
  const selected = useStudio((state) => state.selected);
  const places = useMemo(() => placerOf(scope).place(nodes), [nodes, scope]);
  const before = useRef(new Map<NodeId, CardNode>());
  return useMemo(() => {
    const chosen = new Set(selected);
    const cards = data.map((each) => {
      const { id } = each.node;
      const position = dragged.get(id) ?? places.get(id) ?? { x: 0, y: 0 };
      const old = before.current.get(id);
      const same =
        old?.selected === chosen.has(id) &&
        shallow(old.position, position) &&
        (old.data === each || shallow(old.data, each));
      return same ? old : cardNode(each, position, chosen.has(id));
    });
    before.current = new Map(cards.map((card) => [card.id, card]));
    return cards;
  }, [data, places, dragged, selected]);
}

/** Likewise for wires. */
export function useWires(nodes: GraphNode[]): Wire[] {
  const selected = useStudio((state) => state.selectedWires);
  const all = useMemo(() => wiresOf(nodes), [nodes]);
  const before = useRef(new Map<string, Wire>());
  return useMemo(() => {
    const chosen = new Set(selected);
    const next = new Map<string, Wire>();
    for (const each of all) {
      const wire = { ...each, selected: chosen.has(each.id) };
      const text = JSON.stringify(wire);
      next.set(text, before.current.get(text) ?? wire);
    }
    before.current = next;
    return [...next.values()];
  }, [all, selected]);
}
