// What the window asks of the page around it. client/window/src/browser/page.rs is the other side.

/** @typedef {import("./game.js").Game} Game */

const MAX_MEASURES_KEPT = 1000;

export class Page {
  canvas = document.createElement("canvas");
  hasFailed = false;

  #front = /** @type {HTMLElement} */ (document.getElementById("front"));
  #alert = Object.assign(document.createElement("p"), { id: "trouble", role: "alert" });
  #title = document.title;
  #land = "";
  #letters = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  #onLeaving;

  /**
   * @param {typeof import("./keyboard.js").Keyboard} Keyboard
   * @param {import("./speakers.js").Speakers} speakers
   * @param {(cause: string, isFatal: boolean) => void} onLeaving
   */
  constructor(Keyboard, speakers, onLeaving) {
    this.canvas.id = "game";
    this.canvas.role = "application";
    this.canvas.ariaLabel = "Waystone";
    // Not `display`, as the window must know its size before its first frame.
    this.canvas.style.cssText =
      "position: fixed; inset: 0; width: 100%; height: 100%; outline: none; background: #100f16;" +
      "touch-action: none; user-select: none; -webkit-user-select: none; visibility: hidden";
    // The canvas shows the same words.
    this.#alert.style.cssText = "position: fixed; clip-path: inset(50%); pointer-events: none";
    document.body.append(this.canvas, this.#alert);
    this.keyboard = new Keyboard(this.canvas);
    this.speakers = speakers;
    this.#onLeaving = onLeaving;
  }

  /** @param {Game} game */
  connect(game) {
    this.keyboard.connect(game);
    // A hidden tab's own timers slow to one a minute. A worker's do not.
    new Worker("/metronome.js").onmessage = () => document.hidden && !this.hasFailed && game.runUnseen();
    this.canvas.addEventListener("webglcontextlost", (event) => {
      // This asks for it back.
      event.preventDefault();
      this.fail("The browser took the graphics away from the game.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => location.reload());
  }

  show() {
    this.#front.hidden = true;
    this.canvas.style.visibility = "visible";
    this.canvas.focus();
    this.speakers.setOn(true);
  }

  /** @param {string} name @param {string} land */
  arrive(name, land) {
    if (land !== this.#land) document.title = `${name} in ${land} – Waystone`;
    this.#land = land;
  }

  /** @param {string} trouble */
  warn(trouble) {
    if (this.#alert.textContent !== trouble) this.#alert.textContent = trouble;
  }

  /** @param {string} cause */
  leave(cause) {
    this.warn("");
    this.#front.hidden = false;
    this.canvas.style.visibility = "hidden";
    document.title = this.#title;
    this.#land = "";
    this.speakers.setOn(false);
    this.setFullScreen(false);
    this.#onLeaving(cause, this.hasFailed);
  }

  /** @param {string} cause */
  fail(cause) {
    if (this.hasFailed) return;
    this.hasFailed = true;
    console.error(cause);
    this.leave(cause);
  }

  isTouchScreen() {
    return matchMedia("(pointer: coarse)").matches;
  }

  isFullScreen() {
    return Boolean(document.fullscreenElement);
  }

  /** A browser may refuse, and an iPhone has no such thing. @param {boolean} isWanted */
  setFullScreen(isWanted) {
    if (isWanted === this.isFullScreen()) return;
    (isWanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(() => {});
  }

  /** Unlike a timer, a message is not slowed in a hidden tab. @returns {Promise<void>} */
  nextTask() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
  }

  /** @param {string} name @param {number} duration */
  measure(name, duration) {
    if (performance.getEntriesByName(name).length >= MAX_MEASURES_KEPT) performance.clearMeasures(name);
    performance.measure(name, { start: Math.max(0, performance.now() - duration), duration });
  }

  /** Draws one letter in white. @param {string} cluster @param {number} size */
  glyph(cluster, size) {
    const letters = this.#letters;
    const font = `${size}px sans-serif`;
    letters.font = font;
    const box = letters.measureText(cluster);
    const left = Math.ceil(box.actualBoundingBoxLeft) + 1;
    const ascent = Math.ceil(box.actualBoundingBoxAscent) + 1;
    const width = Math.max(1, left + Math.ceil(box.actualBoundingBoxRight) + 1);
    const height = Math.max(1, ascent + Math.ceil(box.actualBoundingBoxDescent) + 1);
    // Anyone can send a letter with hundreds of accents stacked on it.
    if (Math.max(width, height) > 4 * size) return undefined;
    Object.assign(letters.canvas, { width, height });
    letters.font = font;
    letters.fillStyle = "white";
    letters.fillText(cluster, left, ascent);
    const pixels = new Uint8Array(letters.getImageData(0, 0, width, height).data.buffer);
    return { pixels, width, left: -left, top: -ascent, advance: box.width };
  }
}
