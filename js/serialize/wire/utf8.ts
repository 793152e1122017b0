// UTF-8 as @dcl/ecs writes it: half of a surrogate pair takes three bytes like any other code unit, so every
// JavaScript string comes back as it was. The host's coders would replace it.

/** From this length the host's coder is worth the cost of calling it. */
const LONG = 64;
/** Code units for one call of `String.fromCharCode`, whose arguments go on the stack. */
const CHUNK = 4096;
const LONE_SURROGATE = /\p{Surrogate}/u;
/** By the number of bytes after the first: that byte's high bits, and the least code point that needs so many. */
const LEADS = [0, 0xc0, 0xe0, 0xf0];
const LEAST = [0, 0x80, 0x800, 0x10000];

let encoder: InstanceType<typeof TextEncoder> | undefined;
let decoder: InstanceType<typeof TextDecoder> | undefined;

const tailOf = (point: number): number => (point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3);

/** The bytes of a long text, or nothing where `utf8Length` and `writeUtf8` should do the work. */
export function encodeLong(text: string): Uint8Array | undefined {
  // Not `encodeInto`, which browsers refuse for shared memory.
  return text.length < LONG || LONE_SURROGATE.test(text)
    ? undefined
    : (encoder ??= new TextEncoder()).encode(text);
}

export function utf8Length(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const tail = tailOf(text.codePointAt(index)!);
    if (tail === 3) index++;
    length += 1 + tail;
  }
  return length;
}

export function writeUtf8(text: string, bytes: Uint8Array, at: number): void {
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index)!;
    let tail = tailOf(point);
    if (tail === 3) index++;
    bytes[at++] = LEADS[tail] | (point >> (6 * tail));
    while (tail-- > 0) bytes[at++] = 0x80 | ((point >> (6 * tail)) & 0x3f);
  }
}

/** The text of a range of bytes, or nothing if they are not UTF-8. */
export function readUtf8(bytes: Uint8Array, start: number, end: number): string | undefined {
  if (end - start >= LONG) {
    try {
      // A copy, because browsers refuse to decode shared memory.
      return (decoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })).decode(
        bytes.slice(start, end),
      );
    } catch {
      // It may only be a lone surrogate.
    }
  }
  let text = '';
  const units: number[] = [];
  for (let at = start; at < end;) {
    let point = bytes[at++];
    if (point >= 0x80) {
      const tail = Math.clz32(~point << 24) - 1;
      if (tail < 1 || tail > 3 || at + tail > end) return undefined;
      point -= LEADS[tail];
      for (const stop = at + tail; at < stop; at++) {
        if (bytes[at] >> 6 !== 2) return undefined;
        point = (point << 6) | (bytes[at] & 0x3f);
      }
      if (point < LEAST[tail] || point > 0x10ffff) return undefined;
    }
    if (point < 0x10000) units.push(point);
    else units.push(0xd7c0 + (point >> 10), 0xdc00 | (point & 0x3ff));
    if (units.length >= CHUNK) text += String.fromCharCode(...units.splice(0));
  }
  return text + String.fromCharCode(...units);
}
