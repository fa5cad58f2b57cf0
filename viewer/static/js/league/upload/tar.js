// Writes a POSIX tar. The Blob only points at the files, so nothing is read before it is sent.

const BLOCK = 512;
const NAME_BYTES = 100;
const [FILE, PAX_HEADER] = ["0", "x"];
/** A browser does not tell which files can be run, and an agent may be a script or a compiled program. */
const MODE = 0o755;

const encoder = new TextEncoder();

/** @param {PickedFile[]} files */
export const tar = (files) => new Blob([...files.flatMap(entry), new Uint8Array(2 * BLOCK)]);

/** @param {PickedFile} picked @returns {BlobPart[]} */
function entry({ path, file }) {
  const seconds = Math.max(0, Math.floor(file.lastModified / 1000));
  const isPlain = path.length <= NAME_BYTES && /^[ -~]*$/.test(path);
  const longName = isPlain ? [] : member("PaxHeader", PAX_HEADER, paxRecord("path", path), seconds);
  return [...longName, ...member(path, FILE, file, seconds)];
}

/** A record starts with its own length, which counts its own digits. @param {string} key @param {string} value */
function paxRecord(key, value) {
  const rest = ` ${key}=${value}\n`;
  const bytes = encoder.encode(rest).length;
  const digits = `${bytes + `${bytes}`.length}`.length;
  return new Blob([`${bytes + digits}${rest}`]);
}

/** @param {string} name @param {string} type @param {Blob} content @param {number} seconds @returns {BlobPart[]} */
function member(name, type, content, seconds) {
  const header = new Uint8Array(BLOCK);
  /** @param {number} at @param {number} width @param {string} text */
  const write = (at, width, text) => encoder.encodeInto(text, header.subarray(at, at + width));
  /** @param {number} at @param {number} width @param {number} value */
  const octal = (at, width, value) => write(at, width, `${value.toString(8).padStart(width - 1, "0")}\0`);
  write(0, NAME_BYTES, name);
  octal(100, 8, MODE);
  octal(108, 8, 0); // owner
  octal(116, 8, 0); // group
  octal(124, 12, content.size);
  octal(136, 12, seconds);
  write(156, 1, type);
  write(257, 8, "ustar\x0000");
  // The checksum counts its own field as spaces.
  write(148, 8, " ".repeat(8));
  const checksum = header.reduce((sum, byte) => sum + byte);
  octal(148, 7, checksum);
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}
