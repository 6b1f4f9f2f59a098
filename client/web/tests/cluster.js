// A private cluster on loopback, and native players in it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** @typedef {{x: number, z: number}} Spot */
/** @typedef {Spot & {name: string, land: string, zone: string, state: string, epoch: number}} Player */
/** @typedef {Spot & {id: number, name: string, kind: string, health: number, max_health: number}} Unit */

export const PASSWORD = "a good password";
const PATIENCE_MS = 120_000;

/** @param {string} name */
function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; use client/web/test or client/web/measure`);
  return value;
}

const binary = setting("TESTED_BINARY");
export const bundle = setting("TESTED_BUNDLE");

/**
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} find
 * @returns {Promise<Exclude<T, false | "" | null | undefined>>}
 */
export async function until(what, find, everyMs = 200) {
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(everyMs)) {
    const found = await find();
    if (found) return /** @type {Exclude<T, false | "" | null | undefined>} */ (found);
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** @param {Spot} one @param {Spot} other */
export const apart = (one, other) => Math.hypot(one.x - other.x, one.z - other.z);

export class Cluster {
  url = "";
  #data = mkdtempSync(join(tmpdir(), "waystone-web-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  #children = [];
  #log = "";

  /** @param {string[]} flags */
  async start(...flags) {
    const local = this.spawn("local", "--port", "0", "--no-standby", "--web", bundle, ...flags);
    this.url = await until("the cluster is up", () => {
      if (local.exitCode !== null) throw new Error(`the cluster ended:\n${this.#log}`);
      try {
        return readFileSync(join(this.#data, "cluster.env"), "utf8").match(/^WAYSTONE_PLAY_URL=['"]?([^'"\s]+)/m)?.[1];
      } catch {
        return undefined;
      }
    });
  }

  /** @param {string} command @param {string[]} flags */
  spawn(command, ...flags) {
    const child = spawn(binary, [command, "--data", this.#data, ...flags]);
    child.stderr.on("data", (text) => (this.#log += text));
    this.#children.push(child);
    return child;
  }

  /** @param {(string | number)[]} words */
  async admin(...words) {
    const { stdout } = await promisify(execFile)(binary, [
      "admin",
      "--data",
      this.#data,
      "--json",
      ...words.map(String),
    ]);
    return JSON.parse(stdout || "null");
  }

  /** As their zone has them now. @param {string} name @returns {Promise<Player>} */
  player(name) {
    /** @param {Player} it */
    const isIt = (it) => it.name === name && it.state === "playing";
    return until(`${name} is in play`, async () => (await this.admin("players")).find(isIt));
  }

  /** @param {string} name */
  async native(name) {
    const player = new Console(this.spawn("console", "--json"));
    await player.ask(`register ${name} "${PASSWORD}"`);
    await player.ask(`login ${name} "${PASSWORD}"`);
    return player;
  }

  /** So that nothing is offered to them as they log in. @param {string} name */
  async veteran(name) {
    const player = await this.native(name);
    for (const command of ["looks choose", "accept First Steps", "logout"]) await player.ask(command);
  }

  async stop() {
    for (const child of this.#children.reverse()) {
      if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, "exit");
    }
    rmSync(this.#data, { recursive: true });
  }
}

/** A native client, played as text. */
export class Console {
  /** @type {{event: string, from?: string, text?: string}[]} */
  events = [];
  /** @type {((answer: any) => void)[]} */
  #waiting = [];
  #input;

  /** @param {import("node:child_process").ChildProcessWithoutNullStreams} child */
  constructor(child) {
    this.#input = child.stdin;
    createInterface(child.stdout).on("line", (line) => {
      const said = JSON.parse(line);
      if (said.event) this.events.push(said);
      else this.#waiting.shift()?.(said);
    });
  }

  /** @param {string} command */
  async ask(command) {
    this.#input.write(`${command}\n`);
    const answer = await new Promise((resolve) => this.#waiting.push(resolve));
    if (!answer.ok) throw new Error(`${command}: ${answer.error}`);
    return answer;
  }

  /** The nearest in sight that passes. @param {(unit: Unit) => boolean} isIt @returns {Promise<Unit | undefined>} */
  async sees(isIt) {
    return (await this.ask("look")).units.find(isIt);
  }

  /** @param {string} from @param {string} text */
  hears(from, text) {
    return until(`${from} is heard to say ${text}`, () =>
      this.events.some((it) => it.from === from && it.text === text),
    );
  }
}
