/** Reads, saves and restores what the app keeps in the browser. */
import { decode, encode } from "./encoding";

type Index = { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean };
type Store = {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: Index[];
  records: [unknown, unknown][];
};
type Database = { name: string; version: number; stores: Store[] };
type Texts = Record<string, string>;
type Saved = { localStorage?: Texts; sessionStorage?: Texts; indexedDB?: Database[] };

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function textsIn(storage: Storage): Texts {
  const keys = [...Array(storage.length).keys()].map((index) => storage.key(index) as string);
  return Object.fromEntries(keys.map((key) => [key, storage.getItem(key)?.toWellFormed() ?? ""]));
}

async function readStore(store: IDBObjectStore, exactly: boolean): Promise<Store> {
  const { name, keyPath, autoIncrement } = store;
  const indexes = [...store.indexNames].map((one) => {
    const { name, keyPath, unique, multiEntry } = store.index(one);
    return { name, keyPath, unique, multiEntry };
  });
  const [keys, values] = await Promise.all([
    resultOf(store.getAllKeys()),
    resultOf(store.getAll()),
  ]);
  const pairs = keys.map((key, index) => [key, values[index]]);
  const records = (await encode(pairs, exactly)) as Store["records"];
  return { name, keyPath, autoIncrement, indexes, records };
}

async function readDatabase(name: string, exactly: boolean): Promise<Database> {
  const database = await resultOf(indexedDB.open(name));
  try {
    const names = [...database.objectStoreNames];
    if (!names.length) return { name, version: database.version, stores: [] };
    const transaction = database.transaction(names);
    const stores = names.map((one) => readStore(transaction.objectStore(one), exactly));
    return { name, version: database.version, stores: await Promise.all(stores) };
  } finally {
    database.close();
  }
}

async function readDatabases(exactly: boolean): Promise<Database[]> {
  const found = await indexedDB.databases();
  return Promise.all(found.map(({ name }) => readDatabase(name as string, exactly)));
}

/** As plain JSON, to be read as rows. */
export async function readStorage() {
  const databases = (await readDatabases(false)).map(({ name, stores }) => [
    name,
    Object.fromEntries(stores.map((store) => [store.name, store.records])),
  ]);
  return { localStorage: textsIn(localStorage), indexedDB: Object.fromEntries(databases) };
}

export async function saveStorage(): Promise<Saved> {
  return {
    localStorage: textsIn(localStorage),
    sessionStorage: textsIn(sessionStorage),
    indexedDB: await readDatabases(true),
  };
}

async function restoreDatabase({ name, version, stores }: Database): Promise<void> {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, records } of stores) {
      const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [key, value] of records) {
        store.put(decode(value), keyPath === null ? (decode(key) as IDBValidKey) : undefined);
      }
    }
  };
  (await resultOf(request)).close();
}

/** The origin's storage is empty by now. What belongs to the tab is cleared here. */
export async function restoreStorage(saved: Saved): Promise<void> {
  window.name = "";
  for (const kind of ["localStorage", "sessionStorage"] as const) {
    window[kind].clear();
    for (const [key, text] of Object.entries(saved[kind] ?? {})) window[kind].setItem(key, text);
  }
  await Promise.all((saved.indexedDB ?? []).map(restoreDatabase));
}
