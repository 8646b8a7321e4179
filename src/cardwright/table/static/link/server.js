// Requests, replies and pushes over a channel, which is opened again whenever it breaks.

import { Refusal } from "../ui/notices.js";
import { VERSION } from "./protocol.js";

/** @import { Diagnostic, Pushes, Requests, Welcome } from "./protocol.js" */
/** @import { Channel, OpenChannel } from "./socket.js" */

const RETRY_MILLISECONDS = { first: 250, last: 4000 };
const SILENCE_MILLISECONDS = 8000;
const MESSAGE_BYTES = 64_000;
const RECORD_BYTES = 4_000_000;

export class ServerRefusal extends Refusal {
  /** @param {{ code: string, message: string, diagnostics?: Diagnostic[] }} error */
  constructor({ code, message, diagnostics = [] }) {
    super(message);
    this.code = code;
    this.diagnostics = diagnostics;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 * @returns {error is ServerRefusal}
 */
export function isRefusal(error, ...codes) {
  return error instanceof ServerRefusal && (codes.length === 0 || codes.includes(error.code));
}

const offline = () =>
  new ServerRefusal({ code: "offline", message: "The server cannot be reached." });

export class Server {
  /** @type {Welcome} */
  welcome = { title: "", host: false, address: "", problems: [] };
  online = false;
  /** @type {Channel | null} */
  #channel = null;
  /** @type {Map<number, { resolve(reply: any): void, reject(error: Error): void }>} */
  #waiting = new Map();
  #pushes = new EventTarget();
  #lastId = 0;
  #delay = RETRY_MILLISECONDS.first;
  #openChannel;
  #hostToken;

  /**
   * @param {OpenChannel} openChannel
   * @param {() => string} hostToken Empty for a guest.
   */
  constructor(openChannel, hostToken) {
    this.#openChannel = openChannel;
    this.#hostToken = hostToken;
  }

  /** Resolves when the server has first answered. */
  start() {
    this.#connect();
    // A phone that wakes may hold a connection that died while it slept.
    document.addEventListener("visibilitychange", () => document.hidden || this.#probe());
    addEventListener("online", () => this.#probe());
    return new Promise((resolve) =>
      this.#pushes.addEventListener("restored", resolve, { once: true }),
    );
  }

  /**
   * @template {keyof Requests} Verb
   * @param {Verb} verb
   * @param {Requests[Verb][0]} request
   * @returns {Promise<Requests[Verb][1]>}
   */
  ask(verb, request) {
    const id = ++this.#lastId;
    const text = JSON.stringify({ ...request, id, do: verb });
    return new Promise((resolve, reject) => {
      if (!this.#channel || !(this.online || verb === "hello")) throw offline();
      if (new Blob([text]).size > (verb === "open_record" ? RECORD_BYTES : MESSAGE_BYTES)) {
        throw new ServerRefusal({ code: "too-large", message: "That is too large to send." });
      }
      this.#waiting.set(id, { resolve, reject });
      this.#channel.send(text);
    });
  }

  /**
   * @template {keyof Pushes} Name
   * @param {Name} name
   * @param {(push: Pushes[Name]) => unknown} listener
   * @param {AbortSignal} [signal] Ends the subscription.
   */
  on(name, listener, signal) {
    const heard = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.#pushes.addEventListener(name, heard, signal && { signal });
  }

  /** Says who this is. With a host's token that the server does not know, it is a guest. */
  async greet() {
    const token = this.#hostToken();
    const asGuest = () => this.ask("hello", { protocol: VERSION });
    if (!token) this.welcome = await asGuest();
    else {
      const asHost = this.ask("hello", { protocol: VERSION, token });
      this.welcome = await asHost.catch((error) =>
        isRefusal(error, "forbidden", "malformed") ? asGuest() : Promise.reject(error),
      );
    }
  }

  #connect() {
    const channel = this.#openChannel({
      opened: async () => {
        this.#channel = channel;
        try {
          await this.greet();
        } catch (error) {
          if (!isRefusal(error, "offline")) channel.close();
          return;
        }
        this.online = true;
        this.#delay = RETRY_MILLISECONDS.first;
        this.#tell("restored", {});
      },
      received: (text) => this.#receive(JSON.parse(text)),
      closed: () => this.#lose(),
    });
  }

  /**
   * @param {{ push?: string, re: number, ok?: unknown, error?: { code: string, message: string } }}
   *   message
   */
  #receive(message) {
    if (message.push) return this.#tell(message.push, message);
    const waiting = this.#waiting.get(message.re);
    this.#waiting.delete(message.re);
    if (message.error) waiting?.reject(new ServerRefusal(message.error));
    else waiting?.resolve(message.ok);
  }

  #lose() {
    this.#channel = null;
    this.online = false;
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
    this.#tell("lost", {});
    setTimeout(() => this.#connect(), this.#delay);
    this.#delay = Math.min(this.#delay * 2, RETRY_MILLISECONDS.last);
  }

  #probe() {
    const channel = this.#channel;
    if (!channel) return;
    const timer = setTimeout(() => channel.close(), SILENCE_MILLISECONDS);
    const answered = () => clearTimeout(timer);
    this.greet().then(answered, answered);
  }

  /**
   * @param {string} name
   * @param {object} detail
   */
  #tell(name, detail) {
    this.#pushes.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
