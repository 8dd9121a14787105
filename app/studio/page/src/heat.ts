/** A CSS colour for a share from 0 to 1: slate, through purple and red, to amber. */
export function heat(share: number): string {
  // Most nodes are cheap, and the root tells those apart.
  const t = Math.sqrt(Math.min(Math.max(share, 0), 1));
  const [lightness, chroma, hue] = [0.36 + 0.26 * t, 0.04 + 0.14 * t, 265 + 140 * t];
  return `oklch(${lightness.toFixed(3)} ${chroma.toFixed(3)} ${hue.toFixed(0)})`;
}
