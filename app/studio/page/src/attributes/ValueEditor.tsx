import { FolderOpen } from "lucide-react";
import { useState } from "react";

import type { Value, ValueType } from "../protocol";
import { request } from "../session/server";
import { refuse } from "../session/store";
import { IconButton, Select, TextField } from "../widgets/controls";
import { openMenu } from "../widgets/Menu";
import { below, type Point } from "../widgets/overlay";
import { brightness, fromHex, toHex } from "./color";
import { type Change, NumberBox, NumberField, useDrag } from "./numbers";
import { asText, isMap, numbersOf, rangeOf, type Ranges, tidy } from "./values";

export interface EditorProps<Type = Value> {
  label: string;
  type: ValueType;
  value: Type;
  ranges?: Ranges;
  /** A float4 is shown as a colour and an alpha. */
  asColor?: boolean;
  /** A string names a file with one of these endings. */
  endings?: string[];
  onChange: Change<Value>;
}

const kTextureEndings = [".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ppm", ".tga", ".bmp"];

function Components({ label, type, value, ranges, onChange }: EditorProps<number[]>) {
  const letters = type.kind === "color" ? "rgb" : "xyzw";
  return value.map((component, index) => (
    <NumberBox
      key={index}
      label={`${label}.${letters.charAt(index)}`}
      value={component}
      whole={type.element?.kind === "int"}
      hard={rangeOf(ranges?.hardRange, index)}
      soft={rangeOf(ranges?.softRange, index) ?? (type.kind === "color" ? [0, 1] : undefined)}
      onChange={(number, gesture) => onChange(value.with(index, number), gesture)}
    />
  ));
}

function ColorField(props: EditorProps<number[]>) {
  const { label, value, onChange } = props;
  const scale = brightness(value);
  const alpha = value[3] ?? 1;
  // "#rrggbb" can hold neither an alpha nor more than white.
  const plain = scale === 1 && alpha === 1;
  const [linear, setLinear] = useState(false);

  function pick(hex: string, gesture?: string) {
    const rgb = fromHex(hex);
    if (!rgb) refuse(`${label} takes a colour such as #ff8000, and "${hex}" is not one.`);
    else if (plain) onChange(hex, gesture);
    else onChange([...rgb.map((each) => tidy(each * scale, 4)), ...value.slice(3)], gesture);
  }
  const drag = useDrag(toHex(value), pick);

  return (
    <>
      <input
        type="color"
        aria-label={`${label} swatch`}
        value={drag.shown}
        onClick={drag.begin}
        onBlur={drag.end}
        onChange={(event) => {
          drag.change(event.target.value);
          if (event.nativeEvent.type === "change") drag.end();
        }}
      />
      {plain && !linear ? (
        <TextField
          className="mono"
          label={label}
          value={drag.shown}
          onCommit={(text) => pick(text.trim().toLowerCase().replace(/^#?/, "#"))}
        />
      ) : (
        <Components {...props} />
      )}
      {plain && (
        <button
          className="space"
          title="Switch between sRGB and linear numbers"
          onClick={() => setLinear(!linear)}
        >
          {linear ? "lin" : "sRGB"}
        </button>
      )}
    </>
  );
}

async function pickFile(endings: string[], at: Point, onPick: (name: string) => void) {
  const found = await request("files", { endings });
  if (!found) return;
  openMenu(at, {
    title: "Choose a file",
    items: found.files.map((name) => ({ label: name, run: () => onPick(name) })),
    searchable: true,
    empty: `The scene's folder has no file that ends in ${endings.join(", ")}.`,
  });
}

function StringField({ label, value, endings, onChange }: EditorProps<string>) {
  return (
    <>
      <TextField
        label={label}
        value={value}
        placeholder={endings && "no file"}
        onCommit={onChange}
      />
      {endings && (
        <IconButton
          icon={FolderOpen}
          label={`Choose a file for ${label}`}
          onClick={(event) => void pickFile(endings, below(event), onChange)}
        />
      )}
    </>
  );
}

function TextureField(props: EditorProps) {
  const { label, value, onChange } = props;
  const { file, gamma = "default", ...rest } = isMap(value) ? value : { file: value };
  function change(newFile: Value, newGamma: Value) {
    const others = newGamma === "default" ? rest : { gamma: newGamma, ...rest };
    onChange(Object.keys(others).length > 0 ? { file: newFile, ...others } : newFile);
  }
  const name = typeof file === "string" ? file : "";
  return (
    <>
      <StringField
        {...props}
        value={name}
        endings={kTextureEndings}
        onChange={(to) => change(to, gamma)}
      />
      {name !== "" && typeof gamma === "string" && (
        <Select
          label={`${label} gamma`}
          value={gamma}
          choices={["default", "srgb", "linear"]}
          onChange={(to) => change(name, to)}
        />
      )}
    </>
  );
}

/** A line for each column, element or field. */
function Members({ label, type, value, onChange }: EditorProps<Value[] | Record<string, Value>>) {
  const lines = Object.entries(value).map(([name, member], index) => {
    const memberType = type.element ?? type.fields?.find((field) => field.name === name)?.type;
    const replaced = (to: Value) =>
      isMap(value) ? { ...value, [name]: to } : value.with(index, to);
    return (
      <div key={name} className="line">
        {type.kind !== "matrix" && <span className="index">{name}</span>}
        <ValueEditor
          label={`${label}.${name}`}
          type={memberType ?? { name: "", kind: "unknown" }}
          value={member}
          onChange={(to, gesture) => onChange(replaced(to), gesture)}
        />
      </div>
    );
  });
  return <div className="lines">{lines}</div>;
}

/** The control that suits the type. */
export function ValueEditor(props: EditorProps) {
  const { label, type, value, ranges, onChange } = props;
  const { kind } = type;
  if (typeof value === "boolean") {
    return (
      <input type="checkbox" aria-label={label} checked={value} onChange={() => onChange(!value)} />
    );
  }
  if (kind === "color" || kind === "vector") {
    const numbers = numbersOf(value, type.size ?? 3);
    const Field = kind === "color" || props.asColor ? ColorField : Components;
    if (numbers) return <Field {...props} value={numbers} />;
  }
  if (typeof value === "number") {
    const [hard, soft] = [rangeOf(ranges?.hardRange), rangeOf(ranges?.softRange)];
    return <NumberField {...{ label, value, hard, soft, onChange }} whole={kind === "int"} />;
  }
  if (kind === "texture") return <TextureField {...props} />;
  if (typeof value === "string") {
    if (!type.choices) return <StringField {...props} value={value} />;
    return <Select {...{ label, value, onChange }} choices={type.choices} />;
  }
  if (type.element ?? type.fields) return <Members {...props} value={value} />;
  return <code className="muted">{asText(value)}</code>;
}
