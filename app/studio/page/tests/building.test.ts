// From an empty page to a saved file, which the command line draws and costs alike.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { kTraxlab } from "./launch";
import { suite } from "./suite";
import { eventually, type User } from "./user";

async function saveAs(user: User, name: string): Promise<void> {
  await user.page.keyboard.press("Control+s");
  await user.answer(name);
  await user.page.getByText("unsaved", { exact: true }).waitFor({ state: "detached" });
}

/** The bytes of the picture that these arguments make. */
function drawn(user: User, args: string[], size: number): Buffer {
  execFileSync(kTraxlab, [...args, "--image", "out.ppm"], { cwd: user.studio.folder });
  const file = readFileSync(join(user.studio.folder, "out.ppm"));
  assert(file.length - size < 20, "the pictures differ in size");
  return file.subarray(-size);
}

/** Red, green and blue in the middle of a square picture. */
function middle(picture: Buffer): number[] {
  const side = Math.sqrt(picture.length / 3);
  const start = 3 * (Math.floor(side / 2) * side + Math.floor(side / 2));
  return [...picture.subarray(start, start + 3)];
}

function strongest(picture: Buffer): number {
  return middle(picture).indexOf(Math.max(...middle(picture)));
}

suite("building", (it) => {
  it("a material from nothing", {}, async (user) => {
    await user.add("diffuse", "paint", [520, 200]);
    await user.type("tint", "#d02010");
    assert.equal(strongest(await user.picture()), 0);
    await user.page.getByLabel("Size of the simulation").selectOption("Small");
    const plain = await user.cycles();

    await user.type("tint", "#1020d0");
    const blue = await user.picture();
    assert.equal(strongest(blue), 2);

    await user.add("turbulence", "grain", [60, 200]);
    await user.connect("grain", "paint", "tint");
    const noisy = await user.picture();
    assert.notDeepEqual(noisy, blue);
    assert((await user.cycles()) > plain);
    await user.card("grain").locator(".share", { hasText: "%" }).waitFor();

    await saveAs(user, "my paint.yaml");
    const command = (await user.page.getByTestId("picture-command").textContent()) ?? "";
    const options = command
      .slice(command.indexOf(" --"))
      .replace(/--image \S+/, "")
      .trim()
      .split(/\s+/);
    const args = ["material", "render", "my paint.yaml", ...options];
    assert(drawn(user, args, noisy.length).equals(noisy));
  });

  it("a field from nothing", {}, async (user) => {
    await user.add("torus_sdf", "ring", [20, 40]);
    await user.drag(user.output("ring"), await user.onCanvas([270, 60]));
    const offered = await user.menuItems();
    assert(offered.includes("twist_field") && !offered.includes("uv"));
    await user.take("noise_displace_sdf", "rough");
    await user.drag(user.output("rough"), await user.onCanvas([520, 60]));
    await user.take("raymarch_field", "solid");
    await user.type("rotate.x", "60");
    await user.add("directional_light", "sun", [20, 420]);
    await user.add("camera", "eye", [270, 420]);
    await user.drag(user.output("eye"), await user.onCanvas([520, 440]));
    await user.take("screen", "out");
    await user.type("size.x", "48");
    await user.page.getByLabel("Size of the preview").selectOption("100%");
    await user.type("size.y", "48");
    await user.page.getByLabel("Size of the simulation").selectOption("Small");
    const before = { picture: await user.picture(), cycles: await user.cycles() };
    assert(new Set(before.picture).size > 20, "nothing is drawn");

    await user.select("solid");
    await user.type("scale.x", "1.5");
    const after = await user.picture();
    assert.notDeepEqual(after, before.picture);
    assert.notEqual(await user.cycles(), before.cycles);
    const colour = (id: string) =>
      user
        .card(id)
        .locator("header")
        .evaluate((header) => header.style.background);
    await eventually(async () => assert.notEqual(await colour("rough"), await colour("out")));

    await saveAs(user, "ring.yaml");
    assert(drawn(user, ["render", "ring.yaml", "--native"], after.length).equals(after));

    await user.select("ring");
    await user.page.keyboard.press("p");
    assert.notDeepEqual(await user.picture("ring"), after);
  });
});
