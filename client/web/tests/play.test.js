import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { after, before, test } from "node:test";

import { LAPTOP, TABLET, Tab, isFirefox, launch } from "./browser.js";
import { Cluster, apart, until } from "./cluster.js";

const needsChromium = { skip: isFirefox && "it is driven through Chromium's own protocol" };

const cluster = new Cluster();
/** @type {import("puppeteer-core").Browser} */
let browser;

before(async () => {
  [browser] = await Promise.all([launch(), cluster.start("--layers", "Ashlands=2")]);
});
after(async () => {
  await browser?.close();
  await cluster.stop();
});

/** @param {import("node:test").TestContext} t @param {Parameters<typeof Tab.open>[2]} screen @param {() => void} [prepare] */
async function open(t, screen, prepare, url = cluster.url) {
  const tab = await Tab.open(browser, url, screen, prepare);
  t.after(() => tab.page.close());
  return tab;
}

/** Runs in the page. It keeps the loudest that the speakers have been in `loudest`. */
function listen() {
  const connect = AudioNode.prototype.connect;
  /** @type {any} */ (AudioNode.prototype).connect = function (/** @type {any} */ to) {
    if (to instanceof AudioDestinationNode) {
      const ear = /** @type {any} */ (connect).call(this, new AnalyserNode(this.context));
      const samples = new Float32Array(ear.fftSize);
      setInterval(() => {
        ear.getFloatTimeDomainData(samples);
        Reflect.set(globalThis, "loudest", Math.max(Reflect.get(globalThis, "loudest") ?? 0, ...samples));
      }, 100);
    }
    return connect.call(this, to);
  };
}

/** Waits until they have stood still for a second of a native player's game. @param {string} name @param {import("./cluster.js").Console} clock */
function halt(name, clock) {
  return until(`${name} stands still`, async () => {
    const before = await cluster.player(name);
    await clock.ask("wait 1");
    return apart(before, await cluster.player(name)) < 0.01 && before;
  });
}

/** Puts both beside a monster, which only the first is strong enough to be near. @param {string} name @param {import("./cluster.js").Console} witness */
async function meetAMonster(name, witness) {
  const monster = await until("a monster is in sight", () =>
    witness.sees((it) => it.kind === "monster" && it.health === it.max_health),
  );
  await cluster.admin("grant", name, "--level", 5);
  await cluster.admin("teleport", name, "Meadows", "--", monster.x + 1, monster.z);
  return async () =>
    until("it is hurt", async () => !(await witness.sees((it) => it.id === monster.id && it.health === it.max_health)));
}

test("a newcomer plays on a laptop, beside a native player", async (t) => {
  const bob = await cluster.native("Bob");
  const tab = await open(t, LAPTOP, listen);
  const { page } = tab;
  const bobSeesAlice = () => until("Bob sees Alice", () => bob.sees((it) => it.name === "Alice"));

  await t.test("she is refused a login, and registers", async () => {
    await tab.submit("Log in", "Alice");
    await tab.says(/name or password/i);
    await tab.photograph("laptop-front");
    await tab.submit("Register", "Alice");
    await tab.shows("Meadows");
    await bobSeesAlice();
    assert.equal(page.url(), new URL(cluster.url).href);
    await tab.frames();
    await tab.photograph("laptop-looks");
    await tab.press("Enter");
    await until("she accepts the tutorial", async () => {
      await tab.press("KeyE");
      return (await cluster.admin("show", "Alice")).quests.length > 0;
    });
    await tab.photograph("laptop-village");
  });

  await t.test("she hears the land", async () => {
    await until("there is sound", () => page.evaluate(() => Reflect.get(globalThis, "loudest") > 0.001));
  });

  await t.test("she types, corrects and pastes", async () => {
    await tab.openChat();
    await page.keyboard.type("wasdx");
    await page.keyboard.press("Backspace");
    await tab.holding("Control", async () => {
      await tab.press("a");
      await tab.press("c");
    });
    await tab.press("End");
    await tab.holding("Control", () => tab.press("v"));
    await tab.press("Enter");
    await bob.hears("Alice", "wasdwasd");
    assert.ok(apart(await cluster.player("Alice"), { x: 0, z: 0 }) < 3, "typing moved her");
  });

  await t.test("she types with an input method", needsChromium, async () => {
    await tab.openChat();
    const devtools = await page.createCDPSession();
    await devtools.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await tab.frames();
    await devtools.send("Input.insertText", { text: "日本" });
    await tab.frames();
    await tab.photograph("laptop-chat");
    await tab.press("Enter");
    await bob.hears("Alice", "日本");
  });

  await t.test("she fights", async () => {
    const isHurt = await meetAMonster("Alice", bob);
    await tab.holding(" ", async () => {
      await isHurt();
      await tab.photograph("laptop-fight");
    });
  });

  await t.test("she walks through a gate", async () => {
    await cluster.admin("teleport", "Alice", "Meadows", "--", 0, -3);
    await until("she is before the gate", async () => apart(await bobSeesAlice(), { x: 0, z: -3 }) < 1);
    await tab.holding("KeyW", () => tab.shows("Ashlands"));
    await bob.ask("gate Ashlands");
    await tab.photograph("laptop-ashlands");
  });

  await t.test("she stops when she hides the tab with a key held, and lives through a drain there", async () => {
    const start = await halt("Alice", bob);
    await page.keyboard.down("KeyD");
    await until("she walks", async () => apart(start, await cluster.player("Alice")) > 0.5);
    const other = await browser.newPage();
    await other.bringToFront();
    await until("the tab is hidden", () => page.evaluate(() => document.hidden));
    const stood = await halt("Alice", bob);
    assert.ok(apart(start, stood) < 40, "she walked on until something stopped her");

    // A rejoin is no crossing.
    const crossings = () => page.evaluate(() => performance.getEntriesByName("crossing").length);
    const crossed = await crossings();
    await cluster.admin("drain", stood.zone);
    const moved = await until("she is in another layer", async () => {
      const alice = await cluster.player("Alice");
      return alice.zone !== stood.zone && alice;
    });
    assert.ok(apart(stood, moved) < 0.1);
    await until("her client has been handed over", async () => (await crossings()) > crossed);
    await other.close();
    await page.bringToFront();
    await tab.frames();
    assert.ok(apart(stood, await halt("Alice", bob)) < 0.1);
    await page.keyboard.up("KeyD");
  });

  await t.test("the canvas follows the window's size", async () => {
    await page.setViewport({ width: 900, height: 600 });
    await until("it has shrunk", () => page.$eval("canvas", (it) => it.width === 900 && it.height === 600));
  });

  await t.test("a reload puts her back where she stood, with her settings", async () => {
    await tab.press("KeyR");
    const settings = () => page.evaluate(() => localStorage.getItem("settings.toml") ?? "");
    await until("it is kept", async () => (await settings()).includes("always_run = true"));
    const stood = await halt("Alice", bob);
    await page.reload();
    await tab.shows("Ashlands");
    assert.ok(apart(stood, await cluster.player("Alice")) < 0.1);
    await bob.ask("join Alice").catch(() => {});
    await bobSeesAlice();
    await tab.press("KeyR");
    await until("the same key turns it off", async () => (await settings()).includes("always_run = false"));
  });

  await t.test("being kicked brings the form back, with the reason", async () => {
    await cluster.admin("kick", "Alice");
    await tab.says(/kicked|operator/i);
    assert.ok(await (await page.$("#password"))?.isVisible());
  });

  assert.deepEqual(tab.errors, []);
});

test("a tablet is played by touch", needsChromium, async (t) => {
  await cluster.veteran("Carol");
  const dave = await cluster.native("Dave");
  const dense = await launch(TABLET.deviceScaleFactor);
  t.after(() => dense.close());
  const tab = await Tab.open(dense, cluster.url, TABLET);
  const { touchscreen } = tab.page;
  /** From the lower right corner, as client/window/src/ui/touch_controls.rs places them. */
  const tap = (/** @type {number} */ left, /** @type {number} */ up) =>
    touchscreen.tap(TABLET.width - left, TABLET.height - up);
  await tab.photograph("tablet-front");
  await tab.submit("Log in", "Carol");
  await tab.shows("Meadows");
  assert.equal(await tab.page.$eval("canvas", (it) => it.width), TABLET.width * TABLET.deviceScaleFactor);

  const start = await cluster.player("Carol");
  const thumb = await touchscreen.touchStart(130, 640);
  await thumb.move(130, 670);
  await until("the stick takes her south", async () => (await cluster.player("Carol")).z > start.z + 1);
  await tab.photograph("tablet-walking");
  await thumb.end();
  await halt("Carol", dave);

  await tap(62, 322);
  await until("the chat has the keyboard", () => tab.isTyping());
  await tab.page.keyboard.sendCharacter("hello");
  await tab.press("Enter");
  await dave.hears("Carol", "hello");

  const isHurt = await meetAMonster("Carol", dave);
  await tab.frames();
  await tap(76, 150);
  await isHurt();
  await tab.photograph("tablet-fight");
  assert.deepEqual(tab.errors, []);
});

test("an invitation lets one in, and maintenance puts them out with its message", async (t) => {
  t.after(() => Promise.all([cluster.admin("maintenance", "off"), cluster.admin("registration", "open")]));
  await cluster.admin("registration", "invite");
  const isAskedFor = async () => (await (await fetch(cluster.url)).text()).includes('id="invitation"');
  await until("the page asks for a code", isAskedFor);
  const tab = await open(t, LAPTOP);
  await tab.submit("Register", "Frank");
  await tab.says(/by invitation/);
  await tab.page.type("#invitation", (await cluster.admin("invite")).code);
  await tab.submit("Register", "Frank");
  await tab.shows("Meadows");

  await cluster.admin("maintenance", "on", "--in", "8s", "--message", "Back at noon");
  await tab.frames(6);
  await tab.photograph("laptop-countdown");
  await tab.says(/maintenance: Back at noon/);
  await tab.photograph("laptop-maintenance");
});

test("a browser that cannot play is told why", async (t) => {
  const old = await open(t, LAPTOP, () => void Reflect.deleteProperty(globalThis, "WebTransport"));
  await old.says(/no WebTransport.*Update it/);
  const blind = await open(t, LAPTOP, () => void (HTMLCanvasElement.prototype.getContext = () => null));
  await blind.says(/no WebGL2.*acceleration/);
});

test("a network that drops UDP is named as the cause", async (t) => {
  const hole = createSocket("udp4").bind(0, "127.0.0.1");
  await once(hole, "listening");
  const walled = new Cluster();
  t.after(() => walled.stop().finally(() => hole.close()));
  await walled.start("--layers", "Meadows=0");
  walled.spawn("zone", "--world", "Ember", "--land", "Meadows", "--advertise", `127.0.0.1:${hole.address().port}`);
  /** @param {{land: string, state: string}} zone */
  const isUp = (zone) => zone.land === "Meadows" && zone.state === "serving";
  await until("its zone is up", async () => (await walled.admin("zones")).some(isUp));
  const tab = await open(t, LAPTOP, undefined, walled.url);
  await tab.submit("Register", "Erin");
  await tab.says(/UDP/);
  await tab.photograph("laptop-no-udp");
});
