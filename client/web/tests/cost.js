// Prints what a browser's player costs a zone, beside a native one.

import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { launch } from "./browser.js";
import { Cluster, PASSWORD, until } from "./cluster.js";

const PLAYERS = 150;
const WARM_UP_S = 45;
const MEASURED_S = 30;
const TICKS_A_SECOND = 20;

/** @param {number} pid */
function cpuMicroseconds(pid) {
  const ofThread = (/** @type {string} */ id) => parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + ofThread(id), 0) / 1000;
}

/** Runs in the page. @param {string} world @param {number} count @param {string} password */
async function wander(world, count, password) {
  const assets = document.body.dataset.assets?.split(" ") ?? [];
  const url = (/** @type {RegExp} */ name) => `/assets/${assets.find((asset) => name.test(asset))}`;
  const game = await import(url(/^game\..*\.js$/));
  await game.default({ module_or_path: url(/\.wasm$/) });
  for (let number = 0; number < count; number++) await game.wander(`Walker${number}`, password, world);
}

// A cluster each, at the same time, so that the machine's noise falls on both.
const [forBrowser, forNative] = [new Cluster(), new Cluster()];
const browser = await launch();
try {
  const clusters = [forBrowser, forNative];
  await Promise.all(clusters.map((it) => it.start("--layers", "Ashlands=0,Barrow=0")));
  const flags = `--count ${PLAYERS} --behaviour wander --land Meadows --real-logins --ramp 30s --duration 1h`;
  const bots = forNative.spawn("bots", ...flags.split(" "));
  const page = await browser.newPage();
  // The page then starts no window of its own.
  await page.evaluateOnNewDocument(() => void (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(forBrowser.url);
  await page.evaluate(wander, "Ember", PLAYERS, PASSWORD);

  /** @param {Cluster} cluster @returns {Promise<number>} */
  const fullZone = (cluster) =>
    until("all are in", async () => {
      const [zone] = await cluster.admin("zones");
      return zone.players === PLAYERS && zone.pid;
    });
  const pids = await Promise.all(clusters.map(fullZone));
  await sleep(WARM_UP_S * 1000);
  const before = pids.map(cpuMicroseconds);
  await sleep(MEASURED_S * 1000);
  const playerTicks = PLAYERS * TICKS_A_SECOND * MEASURED_S;
  const [ofBrowser, ofNative] = pids.map((pid, index) => (cpuMicroseconds(pid) - before[index]) / playerTicks);
  await Promise.all(clusters.map(fullZone));
  const costs = `${ofBrowser.toFixed(1)} µs against ${ofNative.toFixed(1)} µs`;
  console.log(
    `| Zone CPU a player-tick, against a native player | ${costs}: ${(ofBrowser / ofNative).toFixed(2)} times |`,
  );
  bots.kill();
  await once(bots, "exit");
} finally {
  await browser.close();
  await Promise.all([forBrowser.stop(), forNative.stop()]);
}
