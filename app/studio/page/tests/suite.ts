import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { launch, launchBrowser, type Scene } from "./launch";
import { User } from "./user";

type Steps = (user: User) => Promise<void>;
type Declare = (name: string, scene: Scene, steps: Steps) => void;

/** A scene.yaml with these lines under `nodes`. */
export function graph(...nodes: string[]): Scene {
  const text = `format: 1\nnodes:\n${nodes.map((line) => `  ${line}\n`).join("")}`;
  return { open: "scene.yaml", files: { "scene.yaml": text } };
}

/** Tests that share a browser. Each has its own server, and fails if the page logs an error. */
export function suite(title: string, declare: (it: Declare) => void): void {
  const cases: Parameters<Declare>[] = [];
  declare((...each) => cases.push(each));
  const wanted = cases.filter(([name]) => name.includes(process.argv[4] ?? ""));
  assert(wanted.length > 0, "no test has that in its name");
  void test(title, async (context) => {
    const browser = await launchBrowser();
    try {
      for (const [name, scene, steps] of wanted) {
        await context.test(name, async () => {
          const studio = await launch(browser, scene);
          try {
            // Tests that need the cost switch it on.
            await studio.page.getByLabel("Size of the simulation").selectOption("Off");
            await studio.page.getByLabel("Size of the preview").selectOption("25%");
            await steps(new User(studio));
            assert.deepEqual(
              studio.errors.filter((text) => !text.includes("ERR_CONNECTION_REFUSED")),
              [],
            );
          } catch (error) {
            const { exitCode, signalCode } = studio.server;
            if (exitCode ?? signalCode) console.error("The server ended:", exitCode ?? signalCode);
            await studio.page.screenshot({ path: join(process.cwd(), `failed ${name}.png`) });
            throw error;
          } finally {
            await studio.stop();
          }
        });
      }
    } finally {
      await browser.close();
    }
  });
}
