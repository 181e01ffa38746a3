// The user's data sets in IndexedDB. Names are kept apart, so that listing them reads no data.
/* exported store */
const store = (() => {
  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /**
   * Resolves once the work is committed.
   * @template T @param {IDBTransactionMode} mode
   * @param {(names: IDBObjectStore, files: IDBObjectStore) => IDBRequest<T>} work
   * @returns {Promise<T>}
   */
  async function transact(mode, work) {
    const opening = indexedDB.open("estimator-lab", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("names", { keyPath: "id" });
      opening.result.createObjectStore("files");
    };
    const database = await result(opening);
    const transaction = database.transaction(["names", "files"], mode);
    const request = work(transaction.objectStore("names"), transaction.objectStore("files"));
    database.close();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @type {BroadcastChannel | undefined} */
  let otherTabs;
  try {
    otherTabs = new BroadcastChannel("estimator-lab");
  } catch {
    // Firefox refuses it where storage is forbidden, and then there is nothing to tell other tabs.
  }

  /** @type {Promise<unknown> | undefined} */
  let persisting;
  /** Once a visit, and only when there is work to keep, since Firefox asks the user. */
  const persist = () => void (persisting ??= navigator.storage?.persist?.().catch(() => {}));

  /** @template T @param {(names: IDBObjectStore, files: IDBObjectStore) => IDBRequest<T>} work */
  async function change(work) {
    await transact("readwrite", work);
    otherTabs?.postMessage("changed");
    persist();
  }

  return {
    persist,
    /**
     * @param {string} id @param {string} name @param {string} file a scene file's text
     * @param {string} [corrects] the id of the data that these take the place of
     */
    keep: (id, name, file, corrects) =>
      change((names, files) => {
        names.put({ id, name, saved: Date.now() });
        if (corrects) result(names.get(corrects)).then((earlier) => earlier && names.put({ ...earlier, correctedBy: id }));
        return files.put(file, id);
      }),
    /** @param {string} id @param {string} name */
    rename: (id, name) =>
      change((names) => {
        const request = names.get(id);
        result(request).then((entry) => entry && names.put({ ...entry, name }));
        return request;
      }),
    /** @param {string} id */
    recall: (id) => transact("readonly", (_, files) => files.get(id)),
    /** @param {string} id */
    forget: (id) =>
      change((names, files) => {
        names.delete(id);
        return files.delete(id);
      }),
    /** @param {() => void} listener */
    onChange: (listener) => otherTabs?.addEventListener("message", listener),
    /** JSON: the entries of `names`, the newest first. */
    async kept() {
      const entries = await transact("readonly", (names) => names.getAll());
      return JSON.stringify(entries.sort((a, b) => b.saved - a.saved));
    },
  };
})();
