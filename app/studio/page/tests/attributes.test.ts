import assert from "node:assert/strict";

import { graph, suite } from "./suite";
import { boxOf, centreOf, eventually } from "./user";

const kMarkup = "<img src=x onerror=alert(1)>";

const kPaint = `mdl 1.6;
import ::anno::*;
import ::df::*;
export enum finish { matte, satin };
export material paint(
    color tint = color(0.2158605, 0.0, 1.0) [[ anno::display_name("${kMarkup}") ]],
    float roughness = 0.25 [[ anno::hard_range(0.0, 1.0), anno::in_group("Surface") ]],
    uniform finish kind = matte [[ anno::in_group("Surface", "Fine") ]],
    uniform texture_2d decal = texture_2d(),
    float secret = 1.0 [[ anno::hidden() ]])
  = material(surface: material_surface(scattering: df::diffuse_reflection_bsdf(tint, roughness)));
`;

suite("the attribute editor", (it) => {
  const material = { examples: "materials", open: "paint.mdl", files: { "paint.mdl": kPaint } };
  it("is built from an MDL material's annotations", material, async (user) => {
    // Linear 0.216 is 128 in sRGB.
    await user.shows("tint", "#8000ff");
    await user.inspector.getByText(kMarkup).waitFor();
    assert.equal(await user.page.locator("img").count(), 0);
    assert.equal(await user.field("secret").count(), 0);
    await user.inspector
      .locator("details details", { hasText: "Fine" })
      .getByLabel("kind")
      .first()
      .waitFor();

    await user.type("tint", "#ff8000");
    await user.button("sRGB").click();
    await user.shows("tint.g", "0.215861");

    // However many steps a drag has, it is one edit to undo.
    const slider = user.inspector.getByRole("slider", { name: "roughness" });
    const { x, y, width } = await boxOf(slider);
    await user.drag(await centreOf(slider), [x + width + 20, y]);
    await user.shows("roughness", "1");
    await user.press("Control+z");
    await user.shows("roughness", "0.25");
    await user.shows("tint.r", "1");

    await user.pick("kind", "satin");
    await user.button("Choose a file for decal").click();
    await user.edits(() => user.choose("grid.png"));
    await user.button("More for tint").click();
    await user.edits(() => user.choose("Reset to default"));
    await user.shows("tint.b", "1");

    await user.page.keyboard.press("Control+s");
    await user.answer("paint.yaml");
    await eventually(() =>
      assert.match(user.read("paint.yaml"), /kind: satin,?\s+decal: grid\.png/),
    );
    assert.equal(user.read("paint.mdl"), kPaint);
  });

  const ramp = graph('tint: {type: ramp, t: 0.5, colors: ["#ff0000", "#0000ff"]}');
  it("edits lists and keys", ramp, async (user) => {
    await user.click("Add to colors");
    await user.type("colors/2", "#00ff00");
    await user.click("Remove colors/1");
    await user.button("More for t").click();
    await user.edits(() => user.choose("Animate"));
    await user.click("Key at 1 s");
    await user.type("t key 1", "0.9");
    await user.pick("Interpolation", "smooth");
    const text = await user.save();
    assert.match(text, /colors: \["#ff0000", "#00ff00"\]/);
    assert.match(text, /keys: \{0: 0\.5, 1: 0\.9\}, interpolation: smooth/);

    await user.field("t key 0").fill("half");
    await user.page.keyboard.press("Enter");
    await user.page
      .getByRole("alert")
      .getByText(/takes a number/)
      .waitFor();
  });

  const passes = graph(
    "decal: {type: image}",
    "sun: {type: directional_light}",
    "eye: {type: camera, size: 8}",
    "soft: {type: blit, source: $eye}",
  );
  it("offers only what can connect", passes, async (user) => {
    await user.select("decal");
    await user.inspector.getByRole("button", { name: /^Connect (texture|file|source)$/ }).click();
    const offered = await user.menuItems();
    for (const name of ["eye", "soft", "camera", "processor"]) assert(offered.includes(name), name);
    for (const name of ["sun", "decal", "noise"]) assert(!offered.includes(name), name);
    await user.edits(() => user.choose("soft"));
    await user.button("$soft").waitFor();
  });

  const misspelt = graph("grain: {type: noise, scael: 3}");
  it("marks a misspelt key, and removes it", misspelt, async (user) => {
    await user.inspector.getByRole("group", { name: "scael" }).getByText(/scale/).waitFor();
    await user.button("More for scael").click();
    await user.edits(() => user.choose("Remove"));
    assert.match(await user.save(), /grain: \{type: noise\}/);
  });

  const code = graph("grain: {type: noise}", 'shine: {code: "0.5"}');
  it("shows an error at its place in code", code, async (user) => {
    await user.select("shine");
    await user.rewrite("Code", "float a = $|grain$;\nreturn a * missing;");
    await user.inspector.getByText(/Line 2: .*missing/).waitFor();
    await user.inspector.locator(".cm-lintRange-error", { hasText: /^missing$/ }).waitFor();
    await user.card("shine").and(user.page.locator('[data-failing="true"]')).waitFor();

    await user.button("Variable").click();
    await user.edits(() => user.answer("missing"));
    await user.page.getByRole("region", { name: "Problems" }).waitFor({ state: "detached" });
    await user.wire("grain", "shine.code").waitFor({ state: "attached" });

    // Saving takes what has just been typed.
    await user.rewrite("Code", "0.75 * missing");
    await user.page.keyboard.press("Control+s");
    await eventually(() => assert.match(user.read("scene.yaml"), /0\.75 \* missing/));
  });

  it(
    "keeps presets, and blends them",
    graph("level: {type: add, a: 0.0, b: 0.0}"),
    async (user) => {
      for (const [name, value] of [
        ["dark", "0.1"],
        ["light", "0.9"],
      ] as const) {
        await user.type("a", value);
        await user.button("Keep these values as a preset").click();
        await user.edits(() => user.answer(name));
      }
      await user.pick("Preset", "dark");
      await user.click("Blend two presets");
      await user.edits(() => user.inspector.getByRole("slider", { name: "blend" }).fill("0.25"));
      assert.match(await user.save(), /preset: \{from: dark, to: light, blend: 0\.25\}/);
      // A quarter of the way is 0.3, which is 149 in sRGB.
      assert.deepEqual(new Set(await user.picture()), new Set([149]));
    },
  );
});
