import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Ban, Eye, Flag, Pause, TriangleAlert } from "lucide-react";
import { memo } from "react";

import { swatchOf } from "../attributes/color";
import { brief } from "../attributes/values";
import type { GraphNode } from "../protocol";
import { useStudio } from "../session/store";
import { cardOf, type Row } from "./card";
import { categoryColor, typeColor } from "./colors";
import { type CardNode, kOutput, wireLabel } from "./elements";

function RowValue({ row: { key, attribute, links }, node }: { row: Row; node: GraphNode }) {
  const nodes = useStudio.getState().nodes;
  const outside = links.find((link) => nodes.get(link.from)?.scope !== node.scope);
  if (outside) return <span className="value">${outside.path}</span>;
  const part = links.length === 1 && links.map(wireLabel)[0];
  if (part) return <span className="value">{part}</span>;
  if (!attribute) return key === "code" && <span className="value mono">{node.code}</span>;
  if (links.length > 0) return null;
  const swatch = swatchOf(attribute);
  if (swatch) return <span className="swatch" style={{ background: swatch }} />;
  return <span className="value">{brief(attribute)}</span>;
}

function CardRow({ row, node, fits }: { row: Row; node: GraphNode; fits?: boolean }) {
  const { attribute, key, links } = row;
  const color = attribute ? typeColor(attribute.type) : "var(--muted)";
  return (
    <div className="row" data-key={attribute?.key} data-given={attribute?.given} data-fits={fits}>
      <Handle
        id={key}
        type="target"
        position={Position.Left}
        isConnectable={attribute !== undefined}
        title={attribute?.type.name}
        style={{ borderColor: color, background: links.length > 0 ? color : undefined }}
      />
      <span className="key">{key}</span>
      <RowValue row={row} node={node} />
    </div>
  );
}

const Card = memo(function Card({ node, ...badges }: CardNode["data"]) {
  const { rows, more } = cardOf(node);
  const wiring = useStudio((state) => state.fitting !== undefined);
  const fitting = useStudio((state) => state.fitting?.get(node.id));
  const color = typeColor(node.output);
  return (
    <div
      className="card"
      data-node={node.id}
      data-state={node.state}
      data-failing={badges.failing}
      title={badges.problem ?? node.name}
    >
      <header style={{ background: badges.heat ?? categoryColor(node.category) }}>
        <span className="name">{node.name}</span>
        <span className="badges">
          {badges.problem && <TriangleAlert className="problem" aria-label="Has a problem" />}
          {node.state === "blocking" && <Ban aria-label="Blocking" />}
          {node.state === "hasNoEffect" && <Pause aria-label="Has no effect" />}
          {badges.isOutput && <Flag aria-label="The output" />}
          {badges.previewed && <Eye aria-label="In the preview" />}
        </span>
        <span className="type">{node.type}</span>
        <span className="share">{badges.share}</span>
        <Handle
          id={kOutput}
          type="source"
          position={Position.Right}
          title={node.output.name}
          style={{ borderColor: color, background: color }}
        />
      </header>
      {rows.map((row) => (
        <CardRow
          key={row.key}
          row={row}
          node={node}
          fits={wiring ? (fitting?.includes(row.key) ?? false) : undefined}
        />
      ))}
      {more > 0 && <div className="row more">{more} more</div>}
    </div>
  );
});

/** React Flow draws this again at every step of a drag, and the card only if it has changed. */
export function NodeCard({ data }: NodeProps<CardNode>) {
  return <Card {...data} />;
}
