/** These make a page cross-origin isolated, which a browser asks for before it shares memory with a worker. */
export const isolationHeaders = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
