// Plays what the window asks for, as client/window/src/desktop/speakers.rs does on a desktop.

const CROSSFADE_S = 1.2;
const ECHO_S = 1.6;
const ECHO_STRENGTH = 0.3;
const MAX_PLAYING = 64;

export class Speakers {
  /** @type {Map<string, AudioBuffer>} */
  #bank = new Map();
  /** A browser allows sound only after a click or a key. @type {ReturnType<typeof open> | undefined} */
  #mixer;
  /** @type {{name: string, strength: number, source: AudioBufferSourceNode, gain: GainNode} | undefined} */
  #surroundings;
  #echoes = false;
  #isOn = false;
  #playing = 0;

  constructor() {
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#follow(), { capture: true });
    document.addEventListener("visibilitychange", () => this.#follow());
  }

  /** One at a time, so that a login does not wait behind them. @param {[name: string, url: string][]} sounds */
  async fetch(sounds) {
    const decoder = new OfflineAudioContext(1, 1, 44100);
    for (const [name, url] of sounds) {
      try {
        const response = await fetch(url, { priority: "low" });
        this.#bank.set(name, await decoder.decodeAudioData(await response.arrayBuffer()));
      } catch (error) {
        console.warn(`cannot use the sound ${name}: ${error}`);
      }
    }
  }

  /** @param {boolean} isOn */
  setOn(isOn) {
    this.#isOn = isOn;
    this.#follow();
  }

  /** @param {string} name @param {number} gain @param {number} pan @param {number} playbackRate @param {boolean} isPlaced */
  play(name, gain, pan, playbackRate, isPlaced) {
    const buffer = this.#bank.get(name) ?? this.#bank.get("stand_in");
    // A suspended mixer would keep every sound, and play them all when it woke.
    if (this.#mixer?.context.state !== "running" || !buffer || this.#playing >= MAX_PLAYING) return;
    const { context, output, halls } = this.#mixer;
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate });
    const placed = source.connect(new GainNode(context, { gain })).connect(new StereoPannerNode(context, { pan }));
    placed.connect(output);
    if (isPlaced && this.#echoes) placed.connect(halls);
    this.#playing++;
    source.onended = () => this.#playing--;
    source.start();
  }

  /** Called at every frame. @param {string} name @param {number} strength @param {boolean} echoes */
  surround(name, strength, echoes) {
    this.#echoes = echoes;
    const buffer = this.#bank.get(name);
    if (this.#mixer?.context.state !== "running" || !buffer) return;
    const { context, output } = this.#mixer;
    const [now, last] = [context.currentTime, this.#surroundings];
    if (last?.name === name) {
      if (last.strength !== strength) last.gain.gain.setTargetAtTime(strength, now, 0.02);
      last.strength = strength;
      return;
    }
    last?.gain.gain.setTargetAtTime(0, now, CROSSFADE_S / 4);
    last?.source.stop(now + CROSSFADE_S);
    const source = new AudioBufferSourceNode(context, { buffer, loop: true });
    const gain = new GainNode(context, { gain: 0 });
    gain.gain.setTargetAtTime(strength, now, CROSSFADE_S / 4);
    source.connect(gain).connect(output);
    source.start();
    this.#surroundings = { name, strength, source, gain };
  }

  #follow() {
    const isHeard = this.#isOn && !document.hidden;
    if (isHeard && navigator.userActivation?.hasBeenActive !== false) this.#mixer ??= open();
    (isHeard ? this.#mixer?.context.resume() : this.#mixer?.context.suspend())?.catch(() => {});
  }
}

function open() {
  const context = new AudioContext();
  const output = new DynamicsCompressorNode(context, { threshold: -6, ratio: 8, knee: 0 });
  output.connect(context.destination);
  // Noise that dies away is what a clap sounds like in a hall.
  const buffer = context.createBuffer(2, ECHO_S * context.sampleRate, context.sampleRate);
  for (const side of [0, 1]) {
    buffer.getChannelData(side).forEach((_, at, all) => (all[at] = (Math.random() - 0.5) * (1 - at / all.length) ** 4));
  }
  const halls = new ConvolverNode(context, { buffer });
  halls.connect(new GainNode(context, { gain: ECHO_STRENGTH })).connect(output);
  return { context, output, halls };
}
