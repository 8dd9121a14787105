import assert from "node:assert/strict";

import { graph, suite } from "./suite";
import { boxOf, centreOf, eventually, type User } from "./user";

const kChain = graph(
  "grain: {type: noise}  # the pattern",
  "flipped: {type: saturate, value: $grain}",
  "tint: {type: blackbody}",
  "paint: {type: diffuse, tint: $flipped}",
);

async function assertApart(user: User): Promise<void> {
  const boxes = await Promise.all((await user.page.locator(".card").all()).map(boxOf));
  assert(boxes.length > 1);
  boxes.forEach((a, index) => {
    for (const b of boxes.slice(index + 1)) {
      const across = a.x < b.x + b.width && b.x < a.x + a.width;
      assert(!(across && a.y < b.y + b.height && b.y < a.y + a.height), "two cards overlap");
    }
  });
}

suite("the node editor", (it) => {
  it("refuses a cycle and a mismatch, and offers swizzles", kChain, async (user) => {
    const opened = await user.revision();
    await user.drag(user.output("flipped"), user.row("grain", "scale"));
    await user.page
      .getByRole("alert")
      .getByText(/cycle.*grain/)
      .waitFor();
    await user.drag(user.output("paint"), user.row("tint", "kelvin"));
    assert.deepEqual(await user.menuItems(), ["paint.roughness"]);
    await user.page
      .getByRole("menu")
      .getByText(/material/)
      .waitFor();
    await user.page.keyboard.press("Escape");
    assert.equal(await user.revision(), opened);

    await user.drag(user.output("tint"), user.row("paint", "roughness"));
    await user.edits(() => user.choose("tint.g"));
    await user.row("paint", "roughness").getByText(".g").waitFor();
    assert.match(await user.save(), /roughness: \$tint\.g/);
  });

  it("undoes and redoes every kind of edit", kChain, async (user) => {
    const original = user.read("scene.yaml");
    await user.select("grain");
    await user.type("Name", "speckle");
    await user.wire("speckle", "flipped.value").waitFor({ state: "attached" });
    await user.select("speckle");
    await user.press("b");
    await user.select("tint");
    await user.press("Control+d");
    await user.select("flipped");
    await user.press("Delete");
    const edited = await user.save();
    assert.match(edited, /speckle: \{type: noise, state: blocking\} {2}# the pattern/);
    assert.equal(edited.match(/blackbody/g)?.length, 2);
    assert.doesNotMatch(edited, /flipped/);

    for (let step = 0; step < 4; ++step) await user.press("Control+z");
    assert(await user.button("Undo").isDisabled());
    assert.equal(await user.save(), original);
    for (let step = 0; step < 4; ++step) await user.press("Control+Shift+z");
    assert.equal(await user.save(), edited);
  });

  it(
    "lays out a file without changing it",
    { examples: "graphs", open: "wall.yaml" },
    async (user) => {
      await user.card("stone").hover();
      await assertApart(user);
      assert((await boxOf(user.card("paint"))).x < (await boxOf(user.card("stone"))).x);
      assert(await user.button("Undo").isDisabled());

      const [x, y] = await centreOf(user.card("stone").locator(".name"));
      await user.edits(async () => user.drag([x, y], await centreOf(user.card("paint"))));
      assert.equal((await user.save("wall.yaml")).match(/\bat:/g)?.length, 1);
      await user.press("l");
      await eventually(() => assertApart(user));

      await user.card("cement").dblclick();
      await user.wire("scale", "grit.scale").waitFor({ state: "attached" });
      await user.select("mottled|grit");
      await user.type("detail", "3");
      assert.match(
        await user.save("wall.yaml"),
        /grit: \{type: noise, scale: \$scale, detail: 3\}/,
      );
    },
  );

  it("makes inputs, subgraphs and the output", kChain, async (user) => {
    await user.button("Add input").click();
    await user.choose("float");
    await user.edits(() => user.answer("gain"));
    await user.select("grain");
    await user.button("Connect scale").click();
    await user.edits(() => user.choose("gain"));

    await user.select("grain");
    await user
      .card("flipped")
      .locator(".name")
      .click({ modifiers: ["Control"] });
    await user.page.keyboard.press("Control+g");
    await user.edits(() => user.answer("pattern"));
    await user.card("grain").waitFor({ state: "detached" });
    await user.select("tint");
    await user.press("o");
    const text = await user.save();
    assert.match(text, /subgraphs:\s+pattern:/);
    assert.match(text, /^output: \$?tint$/m);
    assert.equal(await user.page.getByRole("region", { name: "Problems" }).count(), 0);

    await user.button("pattern").click();
    await user.card("pattern|grain").waitFor();
  });

  it("deletes a wire, and adds what fits an input", kChain, async (user) => {
    const [[x1, y1], [x2, y2]] = await Promise.all([
      centreOf(user.output("flipped")),
      centreOf(user.row("paint", "tint").locator(".react-flow__handle")),
    ]);
    await user.page.mouse.click((x1 + x2) / 2, (y1 + y2) / 2);
    await user.press("Delete");
    await user.wire("flipped", "paint.tint").waitFor({ state: "detached" });

    await user.drag(
      user.row("paint", "tint").locator(".react-flow__handle"),
      await user.onCanvas([300, 700]),
    );
    const offered = await user.menuItems();
    assert(offered.includes("marble") && !offered.includes("plastic"));
    await user.take("checker", "tiles");
    assert.match(await user.save(), /tint: \$tiles/);
  });
});
