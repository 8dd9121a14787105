import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { graph, suite } from "./suite";
import { eventually, type User } from "./user";

const kGrain = graph("grain: {type: noise, scale: 2}");

function changeOnDisk(user: User, scale: number): string {
  const text = `format: 1\nnodes:\n  grain: {type: noise, scale: ${scale}}\n`;
  writeFileSync(join(user.studio.folder, "scene.yaml"), text);
  return text;
}

suite("files", (it) => {
  it("reloads a changed file, and asks if there are edits", kGrain, async (user) => {
    changeOnDisk(user, 30);
    await user.shows("scale", "30");

    await user.type("scale", "4");
    changeOnDisk(user, 500);
    await user.button("Load the file").click();
    await user.shows("scale", "500");
    await user.press("Control+z");
    await user.shows("scale", "4");

    const theirs = changeOnDisk(user, 6000);
    await user.button("Keep my edits").click();
    await user.page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal(user.read("scene.yaml"), theirs);
    assert.match(await user.save(), /scale: 4\}/);
  });

  const two = { ...kGrain, files: { ...kGrain.files, "other.yaml": "precious" } };
  it("asks before Save As replaces a file", two, async (user) => {
    await user.button("Save as…").click();
    await user.answer("other.yaml");
    await user.page.getByRole("dialog", { name: "Replace the file?" }).waitFor();
    await user.button("Cancel").click();
    assert.equal(user.read("other.yaml"), "precious");

    await user.button("Save as…").click();
    await user.answer("other.yaml");
    await user.button("Replace").click();
    await user.page.locator(".toolbar").getByText("other.yaml").waitFor();
    assert.equal(user.read("other.yaml"), user.read("scene.yaml"));
  });

  const broken = {
    open: "scene.yaml",
    files: { "scene.yaml": "format: 1\r\nnodes:\r\n  a: {type: noise\r\n" },
  };
  it("mends text that is not YAML, and keeps its line ends", broken, async (user) => {
    await user.page.getByRole("region", { name: "Problems" }).waitFor();
    await user.page.locator(".cm-line", { hasText: "noise" }).click();
    await user.page.keyboard.press("End");
    await user.page.keyboard.type("}");
    await user.card("a").waitFor();
    assert.equal(await user.save(), "format: 1\r\nnodes:\r\n  a: {type: noise}\r\n");
  });

  it("keeps edits over a reload, and rescues them from a killed server", kGrain, async (user) => {
    await user.type("scale", "7");
    user.page.once("dialog", (question) => void question.accept());
    await user.page.reload();
    await user.shows("scale", "7");
    await user.button("YAML").click();
    await user.page.locator(".cm-line", { hasText: "scale: 7" }).waitFor();

    user.studio.server.kill("SIGKILL");
    const download = user.page.waitForEvent("download");
    await user.button("Download the unsaved text").click();
    const file = await (await download).path();
    await eventually(() => assert.match(readFileSync(file, "utf8"), /scale: 7/));
  });
});
