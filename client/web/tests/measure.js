// Prints the table of docs/browser.md.

import { readFileSync } from "node:fs";

import { LAPTOP, Tab, launch } from "./browser.js";
import { Cluster, apart, until } from "./cluster.js";

const GATES = Number(process.argv[2] ?? 50);
const [width = LAPTOP.width, height = LAPTOP.height] = process.argv[3]?.split("x").map(Number) ?? [];
const MEGABYTE = 1e6;

/** Runs in the page. It keeps the game's memory in `memory`. */
function watchMemory() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const made = await instantiate(...given);
    Reflect.set(globalThis, "memory", made.instance.exports.memory);
    return made;
  };
}

/** @param {Tab} tab */
async function memory({ page }) {
  await (await page.createCDPSession()).send("HeapProfiler.collectGarbage");
  const { processInfo } = await (await page.browser().target().createCDPSession()).send("SystemInfo.getProcessInfo");
  /** @param {{id: number}} process */
  const resident = ({ id }) => 1024 * Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)?.[1]);
  const parts = {
    WebAssembly: await page.evaluate(() => Reflect.get(globalThis, "memory").buffer.byteLength),
    JavaScript: (await page.metrics()).JSHeapUsedSize ?? 0,
    "whole browser": processInfo.map(resident).reduce((sum, bytes) => sum + bytes),
  };
  return Object.entries(parts)
    .map(([name, bytes]) => `${name} ${(bytes / MEGABYTE).toFixed(1)} MB`)
    .join(", ");
}

/** @param {string} name @param {string} value */
const row = (name, value) => console.log(`| ${name} | ${value} |`);

const cluster = new Cluster();
const browser = await launch();
try {
  await cluster.start();
  const watcher = await cluster.native("Bob");
  const seen = () => until("Bob sees Alice", () => watcher.sees((it) => it.name === "Alice"), 50);
  row(await browser.version(), `${width}×${height}`);
  row("---", "---");

  const opened = performance.now();
  const tab = await Tab.open(browser, cluster.url, { width, height }, watchMemory);
  await tab.submit("Register", "Alice");
  await tab.shows("Meadows");
  const start = await seen();
  await tab.holding("KeyS", () => until("she walks", async () => apart(start, await seen()) > 0.1, 50));
  const walking = (performance.now() - opened) / 1000;

  /** @param {boolean} areSounds */
  const fetched = async (areSounds) => {
    const entries = await tab.page.evaluate(() =>
      performance
        .getEntries()
        .flatMap((it) => ("transferSize" in it ? [{ name: it.name, bytes: Number(it.transferSize) }] : [])),
    );
    const bytes = entries.filter((it) => it.name.endsWith(".wav") === areSounds).reduce((sum, it) => sum + it.bytes, 0);
    return `${(bytes / MEGABYTE).toFixed(2)} MB`;
  };
  row("Bytes before play, compressed", await fetched(false));
  row("From opening the link to walking, registering included", `${walking.toFixed(1)} s`);

  for (let gate = 1; gate <= GATES; gate++) {
    const [key, land] =
      gate % 2 ? /** @type {const} */ (["KeyW", "Ashlands"]) : /** @type {const} */ (["KeyS", "Meadows"]);
    await tab.holding(key, () => tab.shows(land));
    if (gate === 2 || gate % 10 === 0) row(`Memory after ${gate} gates`, await memory(tab));
  }
  const pauses = await tab.page.evaluate(() => performance.getEntriesByName("crossing").map((it) => it.duration));
  pauses.sort((a, b) => a - b);
  /** @param {number} share */
  const percentile = (share) => pauses[Math.ceil(share * pauses.length) - 1]?.toFixed(0);
  row(
    `A gate's pause, over ${pauses.length}`,
    `p50 ${percentile(0.5)} ms, p90 ${percentile(0.9)} ms, p99 ${percentile(0.99)} ms`,
  );
  row("Sounds, fetched during play", await fetched(true));
} finally {
  await browser.close();
  await cluster.stop();
}
