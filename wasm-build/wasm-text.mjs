// Bytes as ASCII text. Base64 shifts bytes across characters, which hides repeats from gzip. Here a byte is
// always the same one or two characters, so the text compresses almost as well as the bytes do.

/** Printable ASCII, less what a string, a template or an inline script would have to escape. */
const SYMBOLS = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i)).filter(
  (symbol) => !'"\'`\\$<'.includes(symbol),
);

/**
 * The source of an expression that evaluates to `bytes`. Common bytes take one symbol. The others take two, of
 * which the first is `}` or `~`.
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function bytesExpression(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const byFrequency = [...counts.keys()].sort((a, b) => counts[b] - counts[a] || a - b);
  const singles = SYMBOLS.filter((symbol) => symbol < '}');
  const codes = [...singles, ...['}', '~'].flatMap((lead) => singles.map((symbol) => lead + symbol))];
  const codeOf = new Map(byFrequency.map((byte, rank) => [byte, codes[rank]]));
  // The text opens with the code of each byte from 0 to 255, which is all the table that `decode` needs.
  const text = [...counts.keys(), ...bytes].map((byte) => codeOf.get(byte)).join('');
  return `(${decode.toString()})('${text}', ${bytes.length})`;
}

/**
 * Its source goes into the generated module, so it uses nothing else from this file.
 * @param {string} text
 * @param {number} length
 * @returns {Uint8Array}
 */
function decode(text, length) {
  const byteOf = new Uint8Array(384);
  const bytes = new Uint8Array(length);
  for (let i = -256, at = 0; i < length; i++) {
    let code = text.charCodeAt(at++);
    if (code > 124) code = (code - 124) * 128 + text.charCodeAt(at++);
    if (i < 0) byteOf[code] = i + 256;
    else bytes[i] = byteOf[code];
  }
  return bytes;
}
