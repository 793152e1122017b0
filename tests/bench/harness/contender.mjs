// The process of a contender in Node. Its argument is the suite's URL.
import { responder } from './responder.mjs';
import { loadSuite } from './suite.mjs';

const requests = loadSuite(process.argv[2]).then(responder);

// A rejection ends this process with its stack on the terminal, which the parent reports as a failure.
process.on('message', (/** @type {[string, ...unknown[]]} */ [request, ...args]) => {
  void requests.then((answers) => answers[request](...args)).then((answer) => process.send?.({ answer }));
});
