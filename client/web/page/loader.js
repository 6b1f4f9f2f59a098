// The gateway puts this inside the front page. It fetches the game, and works the form.

/** @typedef {typeof import("./game.js")} Module */
/** @typedef {{login: string, world: string}} Entry */

const form = /** @type {HTMLFormElement} */ (document.getElementById("login"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
const assets = (document.body.dataset.assets ?? "").split(" ");

const MAX_RELOADS = 3;

/** Storage that lasts as long as the tab. A player may have forbidden it. */
const kept = {
  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // A reload then asks for the password again.
    }
  },
};

/** The name without its hash. @param {string} asset */
const plain = (asset) => asset.replace(/\.[0-9a-f]+\./, ".");

/** @param {string} name */
const urlOf = (name) => `/assets/${assets.find((asset) => plain(asset) === name)}`;

/** @param {unknown} error */
function sentence(error) {
  const words = (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

/** Why this browser cannot play, if it cannot. */
function obstacle() {
  if (!isSecureContext) {
    return "A browser lets only a secure page play. Open this page by a link that starts with https://.";
  }
  if (!("WebTransport" in globalThis) || !("WebAssembly" in globalThis)) {
    const missing = "WebAssembly" in globalThis ? "WebTransport" : "WebAssembly";
    return `This browser has no ${missing}, which the game needs. Update it, or use a recent Chrome, Edge or Firefox.`;
  }
  const graphics = document.createElement("canvas").getContext("webgl2");
  graphics?.getExtension("WEBGL_lose_context")?.loseContext();
  if (!graphics) {
    return "This browser has no WebGL2, which the game draws with. Turn on graphics acceleration in its settings, or try another browser.";
  }
  return null;
}

/** Passes the bytes on as they come, so that the browser compiles while it downloads. @param {string} url */
async function fetchShowingProgress(url) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the gateway answered ${response.status}`);
  const total = Number(response.headers.get("x-decoded-length"));
  const counter = response.clone().body?.getReader();
  (async () => {
    for (let count = 0, part; (part = await counter?.read())?.value;) {
      count += part.value.length;
      if (total > 0) progress.value = count / total;
    }
  })().catch(() => {});
  return response;
}

async function download() {
  /** @type {[Module, typeof import("./page.js"), typeof import("./keyboard.js"), typeof import("./speakers.js"), Response]} */
  const [module, { Page }, { Keyboard }, { Speakers }, wasm] = await Promise.all([
    import(urlOf("game.js")),
    import(urlOf("page.js")),
    import(urlOf("keyboard.js")),
    import(urlOf("speakers.js")),
    fetchShowingProgress(urlOf("game.wasm")),
  ]);
  await module.default({ module_or_path: wasm });
  return { module, Page, Keyboard, Speakers };
}

async function load() {
  status.textContent = "Loading the game…";
  const { module, Page, Keyboard, Speakers } = await download().catch((error) => {
    // During a rollout, the page and its files may have come from gateways of different releases.
    const reloads = kept.get("reloads") ?? 0;
    kept.set("reloads", reloads + 1);
    if (reloads < MAX_RELOADS && kept.get("reloads")) setTimeout(() => location.reload(), 1000);
    throw new Error(`Cannot fetch the game. ${sentence(error)} Reload the page to try again.`);
  });
  kept.set("reloads", 0);
  const page = new Page(Keyboard, new Speakers(), (cause, isFatal) => {
    if (!isFatal) kept.set("entry", null);
    message.textContent = isFatal ? `${cause} Reload the page to go on.` : cause;
    form.inert = isFatal;
  });
  const game = module.start(page);
  page.connect(game);
  const sounds = assets.filter((asset) => asset.endsWith(".wav"));
  page.speakers.fetch(sounds.map((asset) => [plain(asset).replace(".wav", ""), `/assets/${asset}`]));
  loading.hidden = true;

  /** @param {Entry} entry */
  const enter = (entry) => {
    if (page.hasFailed || !game.enter(entry.login, entry.world)) return;
    kept.set("entry", entry);
    page.show();
  };
  return { module, enter };
}

/** @param {Awaited<ReturnType<typeof load>>} loaded @param {boolean} isNew */
async function submit({ module, enter }, isNew) {
  /** @param {string} id */
  const field = (id) => /** @type {HTMLInputElement | null} */ (document.getElementById(id));
  const [name = "", password = "", invitation = "", world = ""] = ["name", "password", "invitation", "world"].map(
    (id) => field(id)?.value,
  );
  if (!world) throw new Error("no world is up; reload the page in a moment");
  const login = await (isNew ? module.register(name, password, invitation) : module.logIn(name, password));
  enter({ login, world });
  /** @type {HTMLInputElement} */ (field("password")).value = "";
}

const cannotPlay = obstacle();
const loaded = cannotPlay ? Promise.reject(new Error(cannotPlay)) : load();
loaded.then(
  ({ enter }) => {
    const entry = kept.get("entry");
    if (entry) enter(entry);
  },
  (error) => {
    message.textContent = sentence(error);
    loading.hidden = true;
  },
);

// The form can be sent while the game still loads. It then waits its turn.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  message.textContent = "";
  status.textContent = "Loading the game. You enter as soon as it is here…";
  try {
    await submit(await loaded, event.submitter?.id === "register");
  } catch (error) {
    message.textContent = sentence(error);
  }
  form.ariaBusy = "false";
});

export {};
