// Makes the pictures of docs/studio.md. pngquant brings each down to a palette.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { kSource, launch, launchBrowser, type Scene } from "./launch";
import { User } from "./user";

const browser = await launchBrowser();

async function shoot(name: string, scene: Scene, pose: (user: User) => Promise<void>) {
  const studio = await launch(browser, scene);
  try {
    const user = new User(studio);
    await Promise.all([user.picture(), user.cycles()]);
    await pose(user);
    const file = join(kSource, "docs/figures/studio", `${name}.png`);
    const input = await studio.page.screenshot();
    execFileSync("pngquant", ["--force", "--speed", "1", "--output", file, "-"], { input });
  } finally {
    await studio.stop();
  }
}

try {
  await shoot("material", { examples: "graphs", open: "wood.yaml" }, (user) => user.select("tint"));
  await shoot("library", { examples: "fields", open: "twist.yaml" }, async (user) => {
    await user.select("twisted");
    await user.drag(user.output("twisted"), await user.onCanvas([330, 690]));
    await user.page.getByRole("searchbox").fill("repeat");
  });
  await shoot("code", { examples: "fields", open: "presets.yaml" }, async (user) => {
    await user.button("form").click();
    await user.select("form|lattice");
  });
} finally {
  await browser.close();
}
