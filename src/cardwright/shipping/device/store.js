// What is kept on the device. docs/shipping.md has the format.

const VERSION = 1;
const ENTRIES = "entries";

/**
 * Works out a commit's changes, in which `undefined` deletes. If it throws, nothing changes.
 * @typedef {(found: [string, any][]) => [string, unknown][]} Edit
 * @typedef {Pick<DeviceStore, "read" | "commit">} Store
 */

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {IDBObjectStore} entries
 * @param {string[]} prefixes
 */
async function entriesAt(entries, prefixes) {
  const lists = prefixes.map(startingWith).map(async (range) => {
    const asked = [answerTo(entries.getAllKeys(range)), answerTo(entries.getAll(range))];
    const [keys = [], values = []] = await Promise.all(asked);
    return keys.map((key, place) => /** @type {[string, any]} */ ([key, values[place]]));
  });
  return (await Promise.all(lists)).flat();
}

export class DeviceStore {
  /** @type {IDBDatabase | null} */
  #database = null;
  #name;

  /** It fails if the browser bars storage, or has a newer version. @param {string} game */
  static async open(game) {
    const store = new DeviceStore(`cardwright:${game}`);
    await store.#transaction("readonly");
    return store;
  }

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** The entries whose keys start like this, in order of key. @param {string[]} prefixes */
  async read(...prefixes) {
    return entriesAt((await this.#transaction("readonly")).objectStore(ENTRIES), prefixes);
  }

  /**
   * Reads and changes in one step, which no other tab can come between.
   * @param {string[]} prefixes
   * @param {Edit} edit
   */
  async commit(prefixes, edit) {
    const transaction = await this.#transaction("readwrite");
    const entries = transaction.objectStore(ENTRIES);
    for (const [key, value] of edit(await entriesAt(entries, prefixes))) {
      if (value === undefined) entries.delete(key);
      else entries.put(value, key);
    }
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @param {IDBTransactionMode} mode */
  async #transaction(mode) {
    try {
      if (this.#database) return this.#database.transaction(ENTRIES, mode);
    } catch {
      // A phone may have closed the connection while the page slept.
    }
    const request = indexedDB.open(this.#name, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(ENTRIES);
    const database = (this.#database = await answerTo(request));
    // A later version, in another tab, must not wait for this one.
    database.onversionchange = () => database.close();
    return database.transaction(ENTRIES, mode);
  }
}

/** For a browser that bars storage. */
export class PassingStore {
  /** @type {Map<string, unknown>} */
  entries = new Map();

  /** @param {string[]} prefixes */
  async read(...prefixes) {
    const keys = [...this.entries.keys()].filter((key) =>
      prefixes.some((it) => key.startsWith(it)),
    );
    return keys.sort().map((key) => /** @type {[string, any]} */ ([key, this.entries.get(key)]));
  }

  /**
   * @param {string[]} prefixes
   * @param {Edit} edit
   */
  async commit(prefixes, edit) {
    for (const [key, value] of edit(await this.read(...prefixes))) {
      if (value === undefined) this.entries.delete(key);
      else this.entries.set(key, value);
    }
  }
}
