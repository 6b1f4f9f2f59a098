// A real browser with a software renderer, used as a player would use it.

import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";

import { PASSWORD, until } from "./cluster.js";

/** @typedef {import("puppeteer-core").Page} Page */

export const LAPTOP = { width: 1366, height: 768 };
export const TABLET = { width: 1180, height: 820, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

const executablePath = process.env.TESTED_BROWSER ?? "";
export const isFirefox = basename(executablePath).includes("firefox");

/** A density that is only emulated does not reach a canvas, so it is given here too. */
export function launch(density = 1) {
  const common = { executablePath, protocolTimeout: 300_000, timeout: 120_000 };
  if (isFirefox) {
    const extraPrefsFirefox = { "webgl.force-enabled": true };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox, headless: !process.env.DISPLAY });
  }
  return puppeteer.launch({
    ...common,
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-component-update",
      `--force-device-scale-factor=${density}`,
      // A tab is then starved after ten seconds out of sight, as it otherwise is after five minutes.
      "--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/10",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
    ignoreDefaultArgs: [
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding",
    ],
  });
}

export class Tab {
  /** Whatever the page threw or logged as an error, which includes all that its policy refused. @type {string[]} */
  errors = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
  }

  /**
   * @param {import("puppeteer-core").Browser} browser
   * @param {string} url
   * @param {import("puppeteer-core").Viewport} screen
   * @param {() => void} [prepare] Runs in the page, before the page's own script.
   */
  static async open(browser, url, screen, prepare) {
    const tab = new Tab(await browser.newPage());
    await tab.page.setViewport(screen);
    if (prepare) await tab.page.evaluateOnNewDocument(prepare);
    await tab.page.goto(url, { waitUntil: "domcontentloaded" });
    return tab;
  }

  /** Finds the fields and the button by their words. @param {"Log in" | "Register"} button @param {string} name */
  async submit(button, name, password = PASSWORD) {
    for (const [label, text] of [
      ["Name", name],
      ["Password", password],
    ]) {
      const found = await this.page.waitForSelector(`::-p-xpath(//label[normalize-space()="${label}"])`);
      await found?.evaluate((it) => {
        const field = /** @type {HTMLInputElement} */ (/** @type {HTMLLabelElement} */ (it).control);
        field.value = "";
        field.focus();
      });
      await (isFirefox ? this.page.keyboard.type(text) : this.page.keyboard.sendCharacter(text));
    }
    await this.page.click(`::-p-xpath(//button[normalize-space()="${button}"])`);
  }

  /** @param {string} land */
  async shows(land) {
    await until(
      `the page shows ${land}`,
      async () => {
        const [title, complaint] = await this.page.evaluate(() => [
          document.title,
          document.getElementById("message")?.textContent,
        ]);
        if (complaint) throw new Error(`the page says: ${complaint}`);
        return title?.includes(` in ${land} `);
      },
      50,
    );
  }

  /** @param {RegExp} words */
  says(words) {
    const alerts = () => this.page.$$eval("[role=alert]", (all) => all.map((it) => it.textContent).join(" "));
    return until(`the page says ${words}`, async () => words.test(await alerts()));
  }

  /** The game takes a key's effect on its interface only at a frame. */
  async frames(count = 3) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** @param {import("puppeteer-core").KeyInput} key */
  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames();
  }

  /** @template T @param {import("puppeteer-core").KeyInput} key @param {() => Promise<T>} meanwhile */
  async holding(key, meanwhile) {
    await this.page.keyboard.down(key);
    return meanwhile().finally(() => this.page.keyboard.up(key));
  }

  /** The first Enter may only close a dialogue. */
  openChat() {
    return until("the chat has the keyboard", async () => {
      await this.press("Enter");
      return this.isTyping();
    });
  }

  isTyping() {
    return this.page.evaluate(() => document.activeElement?.id === "typing");
  }

  /** Kept in the folder that SCREENSHOTS names, if it names one. @param {string} name */
  async photograph(name) {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    // A software renderer shows a frame well after it was begun.
    await setTimeout(4000);
    await this.page.screenshot({ path: /** @type {`${string}.png`} */ (join(folder, `${name}.png`)) });
  }
}
