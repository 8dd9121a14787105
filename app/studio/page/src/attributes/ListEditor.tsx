import { ArrowUp, Plug, Plus, X } from "lucide-react";

import { pickSource } from "../graph/connecting";
import type { Attribute, NodeId, Value, ValueType } from "../protocol";
import { edit } from "../session/server";
import { IconButton } from "../widgets/controls";
import { below } from "../widgets/overlay";
import { LinkChip } from "./links";
import { ValueEditor } from "./ValueEditor";
import { blank } from "./values";

interface ListProps {
  node: NodeId;
  attribute: Attribute;
  element: ValueType;
  values: Value[];
}

/** Each element is edited alone, so that the others stay as they are written. */
function Element({ node, attribute, element, values, index }: ListProps & { index: number }) {
  const key = `${attribute.key}/${index}`;
  const link = attribute.links.find((each) => each.key === key);
  const value = values[index] ?? 0;
  function moveUp() {
    const swapped = values.toSpliced(index, 1).toSpliced(index - 1, 0, value);
    edit({ op: "set", node, key: attribute.key, value: swapped });
  }
  return (
    <div className="line">
      <span className="index">{index}</span>
      {link ? (
        <LinkChip link={link} />
      ) : (
        <ValueEditor
          label={key}
          type={element}
          value={value}
          onChange={(to, gesture) => edit({ op: "set", node, key, value: to }, gesture)}
        />
      )}
      <IconButton
        icon={Plug}
        label={`Connect ${key}`}
        onClick={(event) => void pickSource({ node, key }, below(event))}
      />
      <IconButton icon={ArrowUp} label={`Move ${key} up`} disabled={index === 0} onClick={moveUp} />
      {attribute.type.size === undefined && (
        <IconButton
          icon={X}
          label={`Remove ${key}`}
          onClick={() => edit({ op: "reset", node, key })}
        />
      )}
    </div>
  );
}

export function ListEditor(props: ListProps) {
  const { node, attribute, element, values } = props;
  const slot = { node, key: `${attribute.key}/+` };
  // A list of connections, such as a stack's effects, most likely gains another.
  const fresh = attribute.links.length > 0 ? undefined : blank(element);
  return (
    <div className="lines">
      {values.map((_, index) => (
        <Element key={index} index={index} {...props} />
      ))}
      {attribute.type.size === undefined && (
        <button
          className="add"
          aria-label={`Add to ${attribute.key}`}
          onClick={(event) => {
            if (fresh === undefined) void pickSource(slot, below(event));
            else edit({ op: "set", ...slot, value: values.at(-1) ?? fresh });
          }}
        >
          <Plus /> Add
        </button>
      )}
    </div>
  );
}
