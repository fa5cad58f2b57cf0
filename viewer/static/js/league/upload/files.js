// From what a person drops or picks to the files of their agent.

/**
 * A file or a folder. It is read only when needed, since a folder that is left out may be huge.
 * @typedef {{name: string, file: () => Promise<File>, list?: undefined}} FileItem
 * @typedef {FileItem | {name: string, list: () => Promise<Item[]>}} Item
 */

const LITTER = /^(\.git|__pycache__|\.DS_Store|arena\.db.*)$/;
const ENVIRONMENTS = ["venv", ".venv"];

/** Call it during the event: the browser then empties `transfer`. @param {DataTransfer} transfer @returns {Item[]} */
export function droppedItems(transfer) {
  return [...transfer.items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? [entryItem(entry)] : file ? [fileItem(file)] : [];
  });
}

/** @param {File} file @returns {Item} */
const fileItem = (file) => ({ name: file.name, file: async () => file });

/** @param {FileSystemEntry} entry @returns {Item} */
function entryItem(entry) {
  const { name } = entry;
  if (entry.isFile) {
    return {
      name,
      file: () => new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)),
    };
  }
  async function list() {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // Each call gives only a part of a large folder.
    for (const items = []; ;) {
      /** @type {FileSystemEntry[]} */
      const part = await new Promise((done, fail) => reader.readEntries(done, fail));
      if (!part.length) return items;
      items.push(...part.map(entryItem));
    }
  }
  return { name, list };
}

/** A folder picker gives a flat list, with the folders in each file's path. @param {File[]} files @returns {Item[]} */
export function pickedItems(files, depth = 0) {
  /** @type {Map<string, File[]>} */
  const folders = new Map();
  const items = [];
  for (const file of files) {
    const name = file.webkitRelativePath.split("/").slice(0, -1)[depth];
    if (name === undefined) items.push(fileItem(file));
    else if (folders.has(name)) folders.get(name)?.push(file);
    else folders.set(name, [file]);
  }
  for (const [name, inner] of folders) items.push({ name, list: async () => pickedItems(inner, depth + 1) });
  return items;
}

/** The files to upload. A single folder is the agent's own, so paths start inside it. @param {Item[]} items */
export async function agentFiles(items) {
  const top = items.length === 1 && items[0].list ? await items[0].list() : items;
  const isRust = top.some(({ name }) => name === "Cargo.toml");
  return filesIn(top.filter(({ name, list }) => !(isRust && list && name === "target")));
}

/** @param {Item[]} items @returns {Promise<PickedFile[]>} */
async function filesIn(items, folder = "") {
  const found = items.map(async (item) => {
    const path = folder + item.name;
    if (LITTER.test(item.name)) return [];
    if (!item.list) return [{ path, file: await item.file() }];
    if (ENVIRONMENTS.includes(item.name)) return [];
    const inner = await item.list();
    return inner.some(({ name }) => name === "pyvenv.cfg") ? [] : filesIn(inner, `${path}/`);
  });
  return (await Promise.all(found)).flat();
}
