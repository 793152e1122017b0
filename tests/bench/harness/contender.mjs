// The process of a contender in Node. Its argument is the suite's URL.
import { session } from './session.mjs';
import { loadSuite } from './suite.mjs';

const requests = loadSuite(process.argv[2]).then(session);

// A rejection ends this process with its stack on the terminal, which the parent reports as a failure.
process.on('message', (/** @type {[string, ...unknown[]]} */ [request, ...args]) => {
  void requests.then((answers) => answers[request](...args)).then((answer) => process.send?.({ answer }));
});
