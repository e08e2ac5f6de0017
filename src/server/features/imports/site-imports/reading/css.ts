import { TokenType, tokenizer } from '@csstools/css-tokenizer';
import { decodeStylesheet, type Resolver, resolverFor, type Source } from './decode.js';
import { addMedia, addUrl, type Findings, noFindings } from './findings.js';

const takesStrings = /^(url|(-webkit-)?image-set)$/i;

/** Works on tokens, which are defined for any text: like a browser, it reads on after a mistake. */
export function findInCss(css: string, resolve: Resolver, findings: Findings): void {
  const tokens = tokenizer({ css });
  const functions: string[] = [];
  /** The at-rule whose prelude this is, and the one whose block was opened last. */
  let prelude = '';
  let block = '';
  const found = (reference: string) => {
    if (prelude === 'import') addUrl(findings.stylesheets, resolve(reference));
    else if (prelude === '') addMedia(findings, resolve(reference), block === 'font-face' ? 'font' : 'image');
  };
  while (!tokens.endOfFile()) {
    const token = tokens.nextToken();
    switch (token[0]) {
      case TokenType.AtKeyword:
        prelude = token[4].value.toLowerCase();
        break;
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        [prelude, block] = ['', prelude];
        break;
      case TokenType.Semicolon:
        prelude = '';
        break;
      case TokenType.Function:
      case TokenType.OpenParen:
        functions.push(token[4]?.value ?? '');
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.URL:
        found(token[4].value);
        break;
      case TokenType.String:
        if (functions.length > 0 ? takesStrings.test(functions.at(-1) ?? '') : prelude === 'import')
          found(token[4].value);
    }
  }
}

export function readStylesheet(source: Source): Findings {
  const findings = noFindings();
  findInCss(decodeStylesheet(source), resolverFor(source.url), findings);
  return findings;
}
