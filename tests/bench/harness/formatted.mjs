/**
 * Lays out a generated file as `npm run format` would, so that formatting never changes it.
 * @param {string} path Its extension chooses the language.
 * @param {string} text
 * @param {import('prettier').Options} [options] Those that the project's settings leave open.
 * @returns {Promise<string>}
 */
export async function formatted(path, text, options) {
  // Prettier is imported late, since the scripts install the dependencies after they have loaded.
  const { format, resolveConfig } = await import('prettier');
  return format(text, { ...(await resolveConfig(path)), ...options, filepath: path });
}
