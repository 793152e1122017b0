import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../../wasm-build/source-hash.mjs';

export const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
);

/** A block of TypeScript or JavaScript in a Markdown page. */
export interface Sample {
  page: string;
  /** The line of the opening fence. */
  line: number;
  extension: string;
  /** Where it runs, from the word after the language. */
  host: 'node' | 'browser' | 'no-run';
  code: string;
}

const EXTENSIONS = new Map([
  ...['ts', 'tsx', 'js', 'jsx'].map((name) => [name, name] as const),
  ['typescript', 'ts'],
  ['javascript', 'js'],
  ['mjs', 'js'],
]);

export function samplesIn(page: string, markdown: string): Sample[] {
  const blocks = markdown.matchAll(/^( *)(`{3,}|~{3,})(\w*) *(.*)\n([\s\S]*?)^ *\2 *$/gm);
  return [...blocks].flatMap(({ 1: indent, 3: language, 4: word, 5: body, index }) => {
    const extension = EXTENSIONS.get(language);
    if (extension === undefined) return [];
    const line = markdown.slice(0, index).split('\n').length;
    if (word !== '' && word !== 'browser' && word !== 'no-run') {
      throw new Error(`${page}:${line}: "${word}" after the language must be "browser" or "no-run".`);
    }
    const code = body.replace(new RegExp(`^${indent}`, 'gm'), '');
    return [{ page, line, extension, host: word || 'node', code }];
  });
}

const CLAIM = /^[ \t]*\/\/ (=>|throws) (.+)/;

/**
 * Turns a sample into a module that checks its own `// => value` and `// throws text` comments, with the
 * functions of claims.mjs.
 */
export function withChecks({ page, line, extension, code }: Sample): string {
  const fileName = `sample.${extension}`;
  const source = ts.createSourceFile(fileName, code, ts.ScriptTarget.Latest, true);
  const places: string[] = [];
  let checked = '';
  let copiedTo = 0;

  const visit = (node: ts.Node): void => {
    const claim = CLAIM.exec(code.slice(node.end));
    if (!claim || !ts.isExpressionStatement(node)) return ts.forEachChild(node, visit);
    const place = `${page}:${line + 1 + source.getLineAndCharacterOfPosition(node.end).line}`;
    const [at, expression] = [JSON.stringify(place), node.expression.getText()];
    const [, kind, expected] = claim;
    places.push(place);
    checked += code.slice(copiedTo, node.getStart());
    checked +=
      kind === '=>'
        ? `$claims.equal(${at}, (${expression}), (${expected}\n));`
        : `try { (${expression}); $claims.returned(${at}); } catch ($error) {
            $claims.threw(${at}, $error, ${JSON.stringify(expected.trim())}); }`;
    copiedTo = node.end;
  };
  visit(source);

  if (places.length !== [...code.matchAll(/\/\/ (=>|throws) /g)].length) {
    throw new Error(
      `${page}:${line}: "// =>" and "// throws" must follow an expression statement on its line.`,
    );
  }
  const module = `import * as $claims from './claims.mjs';
    ${checked}${code.slice(copiedTo)}
    $claims.allReached(${JSON.stringify(places)});`;
  const compilerOptions = { target: ts.ScriptTarget.ES2022, jsx: ts.JsxEmit.ReactJSX };
  return ts.transpileModule(module, { fileName, compilerOptions }).outputText;
}
