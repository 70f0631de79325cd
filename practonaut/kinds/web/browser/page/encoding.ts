/** IndexedDB holds dates, bytes, maps and sets, for which JSON has no words. */

const TAG = "$practonaut";
const BYTES_AT_ONCE = 8192;

type Tagged = { [TAG]: string; value: unknown; type?: string; name?: string };

function base64Of(bytes: Uint8Array): string {
  let letters = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    letters += String.fromCharCode(...bytes.subarray(start, start + BYTES_AT_ONCE));
  }
  return btoa(letters);
}

export function bytesOf(base64: unknown): Uint8Array<ArrayBuffer> {
  const letters = atob(base64 as string);
  return new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
}

/** With `exactly`, such values are tagged so that `decode` gives them back. */
export async function encode(value: unknown, exactly: boolean): Promise<unknown> {
  const tagged = (tag: string, plain: unknown, more = {}) =>
    exactly ? { [TAG]: tag, value: plain, ...more } : plain;
  const each = (values: Iterable<unknown>) =>
    Promise.all([...values].map((one) => encode(one, exactly)));
  if (value === undefined) return tagged("undefined", null);
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "bigint") return tagged("BigInt", String(value));
  if (typeof value === "number" && !Number.isFinite(value)) return tagged("Number", String(value));
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return each(value);
  if (value instanceof Date) return tagged("Date", value.toJSON());
  if (value instanceof Map) return tagged("Map", await each(value));
  if (value instanceof Set) return tagged("Set", await each(value));
  if (value instanceof ArrayBuffer) return tagged("ArrayBuffer", base64Of(new Uint8Array(value)));
  if (ArrayBuffer.isView(value)) {
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return tagged("View", base64Of(bytes), { type: value.constructor.name });
  }
  if (value instanceof Blob) {
    const bytes = new Uint8Array(await value.arrayBuffer());
    return tagged("Blob", base64Of(bytes), { type: value.type, name: (value as File).name });
  }
  const values = await each(Object.values(value));
  return Object.fromEntries(Object.keys(value).map((key, index) => [key, values[index]]));
}

function untagged({ [TAG]: tag, value, type, name }: Tagged): unknown {
  switch (tag) {
    case "BigInt":
      return BigInt(value as string);
    case "Number":
      return Number(value);
    case "Date":
      return new Date((value as string | null) ?? Number.NaN);
    case "Map":
      return new Map(decode(value) as [unknown, unknown][]);
    case "Set":
      return new Set(decode(value) as unknown[]);
    case "ArrayBuffer":
      return bytesOf(value).buffer;
    case "View":
      return new (Reflect.get(window, type as string))(bytesOf(value).buffer);
    case "Blob":
      return name
        ? new File([bytesOf(value)], name, { type })
        : new Blob([bytesOf(value)], { type });
    default:
      return undefined;
  }
}

export function decode(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(decode);
  if (TAG in value) return untagged(value as Tagged);
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, decode(one)]));
}
