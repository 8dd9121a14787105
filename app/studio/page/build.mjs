// Bundles the page into the folder given, with the licence of every package that went into it, and
// the programs that drive it into drivers/.
import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argv } from "node:process";

import { build } from "esbuild";

/** @param {string} folder A package's, under node_modules. */
async function licenceOf(folder) {
  const name = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
  if (name === undefined) throw new Error(`${folder} has no licence file`);
  const title = folder.replace(/.*node_modules\//, "");
  return `${title}\n${"=".repeat(title.length)}\n\n${await readFile(join(folder, name), "utf8")}`;
}

const out = argv[2] ?? "dist";
await mkdir(out, { recursive: true });
const { metafile } = await build({
  entryPoints: { studio: "src/main.tsx" },
  outdir: out,
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
  legalComments: "none",
  banner: { js: "/* The licences of the packages in this file are in licences.txt. */" },
  logLevel: "warning",
});

const packages = new Set(
  Object.values(metafile.outputs)
    .flatMap((output) => Object.keys(output.inputs))
    .flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
);
const licences = await Promise.all([...packages].sort().map(licenceOf));
await writeFile(join(out, "licences.txt"), licences.join("\n\n"));
for (const file of ["index.html", "icon.svg"]) await copyFile(join("src", file), join(out, file));

await build({
  entryPoints: ["tests/*.test.ts", "tests/screenshots.ts", "tests/smoothness.ts"],
  outdir: "drivers",
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  sourcemap: "inline",
  logLevel: "warning",
});
