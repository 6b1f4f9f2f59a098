// Shares the keyboard between the browser and the game.
//
// A canvas gets no input method, no clipboard and no keyboard on a tablet's screen. So while one of
// the game's text fields has the focus, an invisible real one lies over it and passes everything on.

/** @typedef {import("./game.js").Game} Game */

const MODIFIERS = ["Control", "Alt", "AltGraph", "Meta", "Shift"];
const BROWSERS_OWN = ["F5", "F11", "F12"];
/** With Ctrl or Cmd: select all, undo and redo. */
const EDITING = ["a", "y", "z"];

export class Keyboard {
  #field = document.createElement("input");
  #canvas;
  #place = "";

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    Object.assign(this.#field, { id: "typing", autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.#field.ariaLabel = "Text for the game";
    this.#field.hidden = true;
    // An iPad zooms in on a field with smaller type than this.
    this.#field.style.cssText = "position: fixed; opacity: 0; font-size: 16px; margin: 0; box-sizing: border-box";
    // A finger must reach it to bring up a keyboard. A mouse goes through, to select the game's text.
    if (!matchMedia("(pointer: coarse)").matches) this.#field.style.pointerEvents = "none";
    canvas.after(this.#field);
  }

  /** @param {Game} game */
  connect(game) {
    const field = this.#field;
    // Before winit, which would keep every key from the browser.
    addEventListener(
      "keydown",
      (event) => {
        // A Mac reports no key going up while Cmd is down.
        if (event.key === "Meta") game.releaseKeys();
        const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !MODIFIERS.includes(event.key);
        const isOurs = !isShortcut && !BROWSERS_OWN.includes(event.key);
        if (event.isTrusted && event.target === this.#canvas && !isOurs) event.stopPropagation();
      },
      { capture: true },
    );

    field.addEventListener("keydown", (event) => {
      const { key } = event;
      // 229 is the only sign that Safari gives of a key that ends a composition.
      if (event.isComposing || event.keyCode === 229) return;
      const isEditing = (event.ctrlKey || event.metaKey) && !event.altKey && EDITING.includes(key);
      if (!isEditing && !/^(Arrow.*|Backspace|Delete|Home|End|Enter|Escape|Tab|Control|Alt|Meta|Shift)$/.test(key))
        return;
      event.preventDefault();
      this.#forward(event);
    });
    field.addEventListener("keyup", (event) => this.#forward(event));
    field.addEventListener("input", (event) => {
      if (/** @type {InputEvent} */ (event).isComposing) return;
      if (field.value) game.typeText(field.value);
      field.value = "";
    });
    // Some keyboards on a screen send no key for this.
    field.addEventListener("beforeinput", (event) => {
      if (event.inputType !== "deleteContentBackward" || event.isComposing) return;
      for (const type of ["keydown", "keyup"]) this.#forward(new KeyboardEvent(type, { key: "Backspace" }));
    });
    field.addEventListener("compositionupdate", (event) => game.compose(event.data));
    field.addEventListener("compositionend", (event) => {
      game.commit(event.data);
      field.value = "";
    });
    field.addEventListener("paste", (event) => {
      event.preventDefault();
      game.paste(event.clipboardData?.getData("text/plain") ?? "");
    });
    field.addEventListener("copy", () => game.copy(false));
    field.addEventListener("cut", () => game.copy(true));
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {boolean} isSecret */
  enterField(x, y, width, height, isSecret) {
    const field = this.#field;
    const place = [x, y, width, height, isSecret].join();
    if (place !== this.#place) {
      this.#place = place;
      Object.assign(field.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
      field.type = isSecret ? "password" : "text";
      field.hidden = false;
    }
    if (document.activeElement !== field) field.focus();
  }

  leaveField() {
    if (this.#field.hidden) return;
    this.#canvas.focus();
    this.#field.hidden = true;
    this.#field.value = this.#place = "";
  }

  /** @param {string} text */
  copy(text) {
    navigator.clipboard.writeText(text).catch(() => {});
  }

  /** The window does not know a Mac from any other machine, so Cmd becomes Ctrl. @param {KeyboardEvent} event */
  #forward({ type, key, code, location, repeat, shiftKey, altKey, ctrlKey, metaKey }) {
    const copy = { key, code, location, repeat, shiftKey, altKey, ctrlKey: ctrlKey || metaKey };
    this.#canvas.dispatchEvent(new KeyboardEvent(type, copy));
  }
}
