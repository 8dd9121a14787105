import type { ValueType } from "../protocol";

const kByName: Partial<Record<string, string>> = {
  material: "#4cc38a",
  Field: "#f27ec2",
  Object: "#ff9a62",
  Layer: "#ff9a62",
  Light: "#fff0a8",
  Rendering: "#4fd0e0",
};

const kByKind: Partial<Record<ValueType["kind"], string>> = {
  color: "#f2cb4b",
  vector: "#9b8cff",
  matrix: "#9b8cff",
  texture: "#4fd0e0",
  opaque: "#8fd6a0",
  struct: "#8fb4f7",
};

/** Of a socket, and of the wires that leave it. */
export function typeColor(type: ValueType): string {
  if (type.kind === "array" && type.element) return typeColor(type.element);
  return kByName[type.name] ?? kByKind[type.kind] ?? "#a3adc0";
}

const kHues: [RegExp, number][] = [
  [/^field/, 345],
  [/^(surfaces|finishes)$/, 155],
  [/^(passes|effects)$/, 215],
  [/^objects$/, 50],
  [/^(lights|colours)$/, 90],
  [/^(noise|textures)$/, 125],
  [/^(shaders|shading)$/, 185],
  [/^(geometry|vectors)$/, 295],
];

export function categoryColor(category: string, lightness = 0.42): string {
  const hue = kHues.find(([pattern]) => pattern.test(category))?.[1];
  return `oklch(${lightness} ${hue === undefined ? "0.04 265" : `0.085 ${hue}`})`;
}
