import { EllipsisVertical, Plug, X } from "lucide-react";
import { memo, useState } from "react";

import { pickSource } from "../graph/connecting";
import type { Attribute, NodeId, Problem, Slot } from "../protocol";
import { edit } from "../session/server";
import { ProblemNotes } from "../shell/Problems";
import { IconButton, TextField } from "../widgets/controls";
import { type MenuItem, openMenu } from "../widgets/Menu";
import { below, type Point } from "../widgets/overlay";
import { isColor } from "./color";
import { animate, KeysEditor } from "./KeysEditor";
import { Connection } from "./links";
import { ListEditor } from "./ListEditor";
import { ValueEditor } from "./ValueEditor";
import { asText, blank, isMap } from "./values";

interface RowProps {
  node: NodeId;
  attribute: Attribute;
  /** False for a graph's input, which holds only values. */
  connectable: boolean;
  problems: Problem[];
}

const kModelEndings = [".obj", ".gltf", ".glb"];

/** YAML, as it stands in the file. */
function Written({ slot, text, onDone }: { slot: Slot; text: string; onDone?: () => void }) {
  return (
    <textarea
      key={text}
      className="mono"
      aria-label={`${slot.key} as YAML`}
      spellCheck={false}
      autoFocus={onDone !== undefined}
      rows={Math.min(text.split("\n").length, 8)}
      defaultValue={text}
      onKeyDown={(event) => {
        const box = event.currentTarget;
        if (event.key === "Escape") box.value = text;
        else if (event.key !== "Enter" || event.shiftKey) return;
        event.preventDefault();
        box.blur();
      }}
      onBlur={({ target }) => {
        if (target.value !== text) edit({ op: "set", ...slot, text: target.value });
        onDone?.();
      }}
    />
  );
}

/** The default is no constant, or there is none. */
function Unset({ slot, attribute }: { slot: Slot; attribute: Attribute }) {
  const value = blank(attribute.type);
  return (
    <button
      className="unset"
      title={value === undefined ? "Connect it" : "Give it a value"}
      onClick={(event) => {
        if (value === undefined) void pickSource(slot, below(event));
        else edit({ op: "set", ...slot, value });
      }}
    >
      <span>{isMap(attribute.value) ? "none" : (attribute.default ?? "must be given")}</span>
    </button>
  );
}

function listOf({ type, value, given }: Attribute) {
  const listed = given === "default" || given === "value" || given === "parts";
  if (type.kind !== "array" || !type.element || !listed) return undefined;
  return { element: type.element, values: Array.isArray(value) ? value : [] };
}

function Editor({ node, attribute }: Pick<RowProps, "node" | "attribute">) {
  const { key, type, given, keys, text } = attribute;
  const slot = { node, key };
  const editor = { type, ranges: attribute, asColor: isColor(attribute) };
  const link = attribute.links.find((each) => each.key === key);
  const list = listOf(attribute);
  const value = attribute.value ?? (type.kind === "texture" ? "" : undefined);
  if (given === "link" && link) return <Connection node={node} link={link} />;
  if (keys) return <KeysEditor slot={slot} keys={keys} {...editor} />;
  if (list) return <ListEditor node={node} attribute={attribute} {...list} />;
  if (given === "default" && (value === undefined || type.kind === "opaque")) {
    return <Unset slot={slot} attribute={attribute} />;
  }
  if (value === undefined || given === "code" || given === "parts") {
    return <Written slot={slot} text={text ?? ""} />;
  }
  return (
    <ValueEditor
      {...editor}
      label={key}
      value={value}
      endings={attribute.usage === "model" ? kModelEndings : undefined}
      onChange={(to, gesture) => edit({ op: "set", ...slot, value: to }, gesture)}
    />
  );
}

/** Keys such as "tint.g". */
function Overrides({ node, attribute }: Pick<RowProps, "node" | "attribute">) {
  return attribute.overrides?.map(({ key, text }) => {
    const link = attribute.links.find((each) => each.key === key);
    return (
      <div key={key} className="line override">
        <span className="index">{key.slice(attribute.key.length)}</span>
        {link ? (
          <Connection node={node} link={link} />
        ) : (
          <>
            <TextField
              label={key}
              value={text}
              onCommit={(to) => edit({ op: "set", node, key, text: to })}
            />
            <IconButton
              icon={X}
              label={`Remove ${key}`}
              onClick={() => edit({ op: "reset", node, key })}
            />
          </>
        )}
      </div>
    );
  });
}

function menuItems({ node, attribute, connectable }: RowProps, at: Point): MenuItem[] {
  const { key, type, given, value } = attribute;
  const items: MenuItem[] = [];
  if (given !== "default" && connectable) {
    const label = attribute.default === undefined ? "Remove" : "Reset to default";
    items.push({ label, hint: attribute.default, run: () => edit({ op: "reset", node, key }) });
  }
  if (value !== undefined && (given === "default" || given === "value") && type.kind !== "opaque") {
    items.push({ label: "Animate", run: () => animate({ node, key }, value) });
  }
  const letters = type.kind === "color" ? "rgb" : type.kind === "vector" ? "xyzw" : "";
  for (const letter of connectable ? letters.slice(0, type.size) : "") {
    const part = `${key}.${letter}`;
    items.push({ label: `Connect ${part}…`, run: () => pickSource({ node, key: part }, at) });
  }
  return items;
}

function tooltip({ key, type, description, variation, fromPreset }: Attribute): string {
  return [
    `${key}: ${type.name}`,
    description,
    variation && "Changing it compiles new code.",
    fromPreset && "The preset decides it.",
  ]
    .filter(Boolean)
    .join("\n");
}

export const AttributeRow = memo(function AttributeRow(props: RowProps) {
  const { node, attribute, connectable, problems } = props;
  const { key, given, value, type } = attribute;
  const slot = { node, key };
  const [typing, setTyping] = useState(false);
  const text = attribute.text ?? (value === undefined ? "" : asText(value));
  const tall = ["matrix", "struct"].includes(type.kind) && value !== undefined;
  const wide = tall || attribute.keys !== undefined || (listOf(attribute)?.values.length ?? 0) > 0;

  function showMenu(at: Point) {
    const asYaml = { label: "Type YAML or an expression", run: () => setTyping(true) };
    openMenu(at, { title: `${key}: ${type.name}`, items: [...menuItems(props, at), asYaml] });
  }

  return (
    <div
      className={wide ? "attribute wide" : "attribute"}
      role="group"
      aria-label={key}
      data-given={given}
    >
      <span className="label" title={tooltip(attribute)}>
        {attribute.label ?? key}
        {attribute.fromPreset && <small>preset</small>}
      </span>
      <fieldset className="line" disabled={attribute.fromPreset}>
        {typing ? (
          <Written slot={slot} text={text} onDone={() => setTyping(false)} />
        ) : (
          <Editor node={node} attribute={attribute} />
        )}
      </fieldset>
      <span className="tools">
        {connectable && (
          <IconButton
            icon={Plug}
            label={`Connect ${key}`}
            onClick={(event) => void pickSource(slot, below(event))}
          />
        )}
        <IconButton
          icon={EllipsisVertical}
          label={`More for ${key}`}
          onClick={(event) => showMenu(below(event))}
        />
      </span>
      <Overrides node={node} attribute={attribute} />
      <ProblemNotes problems={problems} />
    </div>
  );
});
