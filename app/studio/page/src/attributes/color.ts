// A colour's numbers are linear light. "#rrggbb", and all that the browser draws, is sRGB.
import type { Attribute } from "../protocol";

function encode(linear: number): number {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

function decode(srgb: number): number {
  return srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4;
}

/** Above 1 for a colour that is brighter than white. */
export function brightness(linear: number[]): number {
  return Math.max(1, ...linear.slice(0, 3));
}

/** One that is brighter than white is scaled down, which keeps its hue. */
export function toHex(linear: number[]): string {
  const scale = brightness(linear);
  const bytes = linear
    .slice(0, 3)
    .map((each) => Math.round(255 * encode(Math.max(each, 0) / scale)));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function fromHex(text: string): number[] | undefined {
  const bytes = /^#(\w\w)(\w\w)(\w\w)$/.exec(text)?.slice(1);
  const linear = bytes?.map((byte) => decode(Number(`0x${byte}`) / 255));
  return linear?.some(Number.isNaN) ? undefined : linear;
}

/** MDL has no type for a colour with an alpha, so a float4 is known as one by its name. */
export function isColor({ key, type, text }: Attribute): boolean {
  const named = /tint|colou?r|shader|background/.test(key) || text?.includes("#") === true;
  return type.kind === "color" || (type.name === "float4" && named);
}

/** The CSS colour of an attribute that holds a constant one. */
export function swatchOf(attribute: Attribute): string | undefined {
  const { value, given } = attribute;
  const constant = (given === "value" || given === "default") && Array.isArray(value);
  return constant && isColor(attribute) ? toHex(value.map(Number)) : undefined;
}
