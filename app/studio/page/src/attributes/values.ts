import type { Attribute, Value, ValueType } from "../protocol";
import { fromHex } from "./color";

export type Range = [low: number, high: number];

/** An attribute's annotations, for its numbers. */
export type Ranges = Pick<Attribute, "hardRange" | "softRange">;

/** Without the noise that a float's last bits make in decimal. */
export function tidy(number: number, digits = 6): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(digits));
}

export function isMap(value: Value | undefined): value is Record<string, Value> {
  return typeof value === "object" && !Array.isArray(value);
}

/** The components of a vector or colour, however it is written; nothing if it is not constant. */
export function numbersOf(value: Value, size: number): number[] | undefined {
  if (typeof value === "number") return Array<number>(size).fill(value);
  const list = typeof value === "string" ? fromHex(value) : value;
  if (!Array.isArray(list) || !list.every((each) => typeof each === "number")) return undefined;
  return Array.from({ length: size }, (_, index) => tidy(list[index] ?? 1));
}

/** The range of one component. */
export function rangeOf(range: [Value, Value] | undefined, component = 0): Range | undefined {
  const [low, high] = range?.map((end) => (Array.isArray(end) ? end[component] : end)) ?? [];
  return typeof low === "number" && typeof high === "number" ? [tidy(low), tidy(high)] : undefined;
}

/** A value to start from, if the type has values. */
export function blank(type: ValueType): Value | undefined {
  const { kind, size = 0, element } = type;
  const first = element && blank(element);
  const list = (item: (index: number) => Value) =>
    Array.from({ length: size }, (_, at) => item(at));
  switch (kind) {
    case "bool":
      return false;
    case "int":
    case "float":
      return 0;
    case "string":
    case "texture":
      return "";
    case "enum":
      return type.choices?.[0];
    case "color":
      return [0.5, 0.5, 0.5];
    case "vector":
      return list(() => first ?? 0);
    case "array":
      return size > 0 && first === undefined ? undefined : list(() => first ?? 0);
    default:
      return undefined;
  }
}

/** As YAML, which JSON is. */
export function asText(value: Value): string {
  return JSON.stringify(value, (_, each: unknown) =>
    typeof each === "number" ? tidy(each) : each,
  );
}

function briefValue(value: Value): string {
  if (typeof value === "number") return String(tidy(value, 3));
  if (Array.isArray(value)) return value.map(briefValue).join(", ");
  return isMap(value) ? briefValue(value.file ?? "…") : String(value);
}

/** For a node's card. */
export function brief({ given, value, type, text, default: fallback }: Attribute): string {
  if (given === "keys") return "◆ keys";
  if (given === "code") return text ?? "";
  if (type.kind === "opaque" && isMap(value)) return "";
  if (value === undefined) return text ?? fallback ?? "";
  return type.kind === "array" && Array.isArray(value) ? `[${value.length}]` : briefValue(value);
}
