// A benchmark: the time of each frame while a large graph is panned, zoomed and dragged in.
import { launch, launchBrowser } from "./launch";
import { graph } from "./suite";
import { centreOf, type Point, User } from "./user";

const kNodes = Number(process.argv[4] ?? 300);
const kSteps = 90;

/** A column of noises, then columns of mixes that each read two or three of the column before. */
function nodes(count: number): string[] {
  const rows = Math.round(Math.sqrt(count));
  return Array.from({ length: count }, (_, index) => {
    if (index < rows) return `n${index}: {type: noise, scale: ${1 + index}}`;
    const read = (down: number) => `$n${index - rows - (index % rows) + ((index + down) % rows)}`;
    const t = index % 3 === 0 ? read(2 + (index % 5)) : "0.5";
    return `n${index}: {type: mix, a: ${read(0)}, b: ${read(1)}, t: ${t}}`;
  });
}

async function measure({ page }: User, name: string, action: () => Promise<void>): Promise<void> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return metrics.find((metric) => metric.name === "TaskDuration")?.value ?? NaN;
  };
  const recording = await page.evaluateHandle(() => {
    const frames = { times: [] as number[], on: true };
    requestAnimationFrame(function tick(time) {
      frames.times.push(time);
      if (frames.on) requestAnimationFrame(tick);
    });
    return frames;
  });
  const start = await busySeconds();
  await action();
  const busy = (await busySeconds()) - start;
  const times = await recording.evaluate((frames) => Object.assign(frames, { on: false }).times);
  await tools.detach();

  const gaps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
  gaps.sort((a, b) => a - b);
  const figures = [0.5, 0.95].map((share) => gaps[Math.floor(share * gaps.length)] ?? NaN);
  const cells = [...figures, (1000 * busy) / kSteps].map((ms) => `${ms.toFixed(1)} ms`);
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}

/** Once round a circle, a step for each frame. */
async function circle(user: User, name: string, [x, y]: Point): Promise<void> {
  const { mouse } = user.page;
  await mouse.move(x, y);
  await mouse.down();
  await measure(user, name, async () => {
    for (let step = 1; step <= kSteps; ++step) {
      const angle = (2 * Math.PI * step) / kSteps;
      await mouse.move(x + 120 * Math.sin(angle), y + 120 * (1 - Math.cos(angle)));
    }
  });
  await mouse.up();
}

function emptySpot({ page }: User): Promise<Point> {
  return page.evaluate((): Point => {
    for (let x = 500; x < 1000; x += 3) {
      if (document.elementFromPoint(x, 300)?.matches(".react-flow__pane")) return [x, 300];
    }
    throw new Error("The canvas has no empty spot.");
  });
}

async function run(user: User): Promise<void> {
  const { page } = user;
  const held = `n${Math.floor(kNodes / 2)}`;
  console.log(`${kNodes} nodes and ${await page.locator(".react-flow__edge").count()} wires\n`);
  console.log("| Gesture | Median frame | 95th percentile | Main thread's CPU, each step |");
  console.log("|---|--:|--:|--:|");
  await circle(user, "Panning, with all in view", await emptySpot(user));
  await circle(user, "Dragging a node, with all in view", await centreOf(user.card(held)));

  await page.keyboard.press("f");
  await page.locator(".graph:not(.far)").waitFor();
  await user.card(held).hover();
  await circle(user, "Panning, at full size", await emptySpot(user));
  await circle(
    user,
    "Dragging a node, at full size",
    await centreOf(user.card(held).locator(".name")),
  );
  await measure(user, "Zooming", async () => {
    for (let step = 0; step < kSteps; ++step)
      await page.mouse.wheel(0, step < kSteps / 2 ? 24 : -24);
  });
}

const browser = await launchBrowser();
// The last node is the output, and a cheap one keeps the wait for the first picture short.
const studio = await launch(browser, graph(...nodes(kNodes - 1), "shown: {type: checker}"));
try {
  const user = new User(studio);
  // The workers are idle from then on, and the cards have their colours.
  await Promise.all([user.picture(), user.cycles()]);
  await run(user);
} finally {
  await studio.stop();
  await browser.close();
}
