// Makes the pictures of docs/studio.md.
import { join } from "node:path";

import { kSource, launch, launchBrowser, type Scene } from "./launch";
import { User } from "./user";

const browser = await launchBrowser();

async function shoot(name: string, scene: Scene, pose: (user: User) => Promise<unknown>) {
  const studio = await launch(browser, scene);
  try {
    const user = new User(studio);
    await Promise.all([user.picture(), user.cycles()]);
    await pose(user);
    await studio.page.screenshot({ path: join(kSource, "docs/figures/studio", `${name}.png`) });
  } finally {
    await studio.stop();
  }
}

try {
  await shoot("material", { examples: "graphs", open: "wood.yaml" }, (user) => user.select("tint"));
} finally {
  await browser.close();
}
