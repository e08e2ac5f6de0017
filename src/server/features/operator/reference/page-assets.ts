// Both go into the page itself, which therefore needs no other request and can be saved as one file.

export const style = `
:root { color-scheme: light dark; --text: #1b1f27; --quiet: #565f70; --line: #dfe3ea; --ground: #fff; --raised: #f4f6f9;
  --read: #0a58ca; --write: #116b3a; --change: #8a4b00; --remove: #b42318; }
@media (prefers-color-scheme: dark) { :root { --text: #e5e8ee; --quiet: #a0a9ba; --line: #2c323d; --ground: #12151b;
  --raised: #1b2028; --read: #7db2ff; --write: #6fd39a; --change: #f0b35c; --remove: #ff8f85; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; display: grid; grid-template-columns: 15rem minmax(0, 1fr); color: var(--text); background: var(--ground);
  font: 15px/1.5 system-ui, sans-serif; }
nav { position: sticky; top: 0; height: 100vh; overflow: auto; padding: 1.25rem 1rem; border-right: 1px solid var(--line); }
nav a { display: block; padding: .15rem .5rem; border-radius: 6px; color: inherit; text-decoration: none; }
nav a:hover, summary:hover { background: var(--raised); }
::placeholder { color: var(--quiet); }
input { width: 100%; background: var(--ground); margin-bottom: .75rem; padding: .4rem .5rem; font: inherit; border: 1px solid var(--quiet); border-radius: 6px; }
main { max-width: 68rem; padding: 1rem 2rem 5rem; }
header p { max-width: 48rem; }
a { color: var(--read); }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.15rem; }
h3 { margin: 1.25rem 0 .25rem; font-size: .9rem; }
code, pre, dt, .method { font: 13px/1.5 ui-monospace, monospace; }
code { overflow-wrap: anywhere; }
pre { padding: .75rem; white-space: pre-wrap; overflow-wrap: anywhere; background: var(--raised); border-radius: 6px; }
details { border-top: 1px solid var(--line); }
summary { display: flex; flex-wrap: wrap; gap: 0 .75rem; align-items: baseline; padding: .45rem .5rem; cursor: pointer; }
#errors summary { display: list-item; }
summary span, .type, em { color: var(--quiet); }
.method { width: 3.25rem; font-weight: 700; color: var(--change); }
.GET { color: var(--read); } .POST { color: var(--write); } .DELETE { color: var(--remove); }
.operation { padding: 0 .5rem 1rem 4.5rem; }
.fields { margin: .25rem 0; padding-left: .75rem; list-style: none; border-left: 2px solid var(--line); }
.fields li { padding: .1rem 0; } .fields code { font-weight: 600; } .fields p, dd p { margin: 0; }
.type, em, .fields p { font-size: 13px; }
dl { display: grid; grid-template-columns: 2.5rem minmax(0, 1fr); gap: .25rem; align-items: baseline; margin: 0; }
dd { margin: 0; }
@media (max-width: 50rem) { body { display: block; } nav { position: static; height: auto; border: 0; }
  nav a { display: inline-block; } main { padding: 0 1rem 3rem; } .operation { padding-left: .5rem; } }
`;

export const script = `
const filter = document.querySelector('input');
filter.addEventListener('input', () => {
  const words = filter.value.toLowerCase().split(/\\s+/);
  for (const section of document.querySelectorAll('section')) {
    for (const entry of section.querySelectorAll('details')) {
      const text = (section.firstElementChild.textContent + ' ' + entry.firstElementChild.textContent).toLowerCase();
      entry.hidden = !words.every((word) => text.includes(word));
    }
    section.hidden = !section.querySelector('details:not([hidden])');
    document.querySelector('nav a[href="#' + section.id + '"]').hidden = section.hidden;
  }
  document.getElementById('introduction').hidden = filter.value !== '';
  document.getElementById('no-match').hidden = document.querySelector('section:not([hidden])') !== null;
});
const reveal = () => document.getElementById(location.hash.slice(1))?.closest('details')?.setAttribute('open', '');
addEventListener('hashchange', reveal);
reveal();
for (const entry of document.querySelectorAll('details')) {
  entry.addEventListener('toggle', () => entry.open && history.replaceState(null, '', '#' + entry.id));
}
`;
