const dark = `--surface: #16181d; --text: #eceef2; --muted: #a6adba; --line: #4a505c;
  --accent: var(--holdfast-accent, #8ab4ff); --on-accent: var(--holdfast-on-accent, #0d1422);
  --good: #6fd39b; --bad: #ff9b94; color-scheme: dark;`;

/** A constructed sheet, which a host page's content security policy does not block. */
export const styles = new CSSStyleSheet();

styles.replaceSync(`
:host { display: block; max-width: 28rem; }
:host([hidden]), [hidden] { display: none !important; }
.box {
  all: initial; display: block; box-sizing: border-box; padding: 20px; text-align: center;
  --surface: #fff; --text: #1a1d23; --muted: #596170; --line: #b9bfca;
  --accent: var(--holdfast-accent, #1f56c9); --on-accent: var(--holdfast-on-accent, #fff);
  --good: #136c3b; --bad: #b3261e;
  font: 14px/1.45 var(--holdfast-font, system-ui, sans-serif); overflow-wrap: anywhere;
  color: var(--text); background: var(--surface);
  border: 1px dashed var(--line); border-radius: var(--holdfast-radius, 10px);
}
.box[data-theme=dark] { ${dark} }
@media (prefers-color-scheme: dark) { .box[data-theme=auto] { ${dark} } }
.box.over { border: 1px solid var(--accent); }
button {
  font: inherit; font-weight: 600; min-height: 44px; max-width: 100%; padding: 8px 20px; cursor: pointer;
  color: var(--on-accent); background: var(--accent);
  border: 1px solid transparent; border-radius: calc(var(--holdfast-radius, 10px) * .7);
}
button:hover { filter: brightness(1.1); }
button:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
p { margin: 0; font-size: 13px; color: var(--muted); }
button:not([hidden]) ~ p { margin-top: 10px; }
ul { margin: 0; padding: 0; list-style: none; text-align: start; }
li { margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--line); }
progress { display: block; width: 100%; accent-color: var(--accent); }
.done { color: var(--good); }
.failed { color: var(--bad); }
`);
