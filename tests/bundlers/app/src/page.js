import { scenario } from './scenario.js';

function isEvalAllowed() {
  try {
    return Reflect.construct(Function, ['return true'])();
  } catch {
    return false;
  }
}

/**
 * Runs the scenario and hands the result to the test by leaving the page, which no policy forbids.
 * @param {object} [more] What else to report.
 */
export function runOnPage(more) {
  /** @param {object} result */
  function report(result) {
    const address = new URLSearchParams(location.search).get('report');
    location.href = `${address}?${encodeURIComponent(JSON.stringify(result))}`;
  }
  addEventListener('error', ({ message }) => report({ error: message }));
  addEventListener('unhandledrejection', ({ reason }) => report({ error: String(reason) }));
  scenario(() => new Worker(new URL('./jobs.js', import.meta.url), { type: 'module' })).then(
    (result) => report({ ...result, ...more, isEvalAllowed: isEvalAllowed() }),
    (error) => report({ error: String(error) }),
  );
}
