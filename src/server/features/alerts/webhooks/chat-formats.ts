import type { ChatType } from './destinations.js';

/** Something that happened, in plain text for people. */
export interface Message {
  title: string;
  description: string;
  /** At most four. */
  fields: [name: string, value: string][];
  url: string;
}

const button = 'Open in Holdfast';

/** Escapes and cuts to `limit` UTF-16 units, never inside an escape or a character. */
function shorten(
  text: string,
  limit: number,
  escapeOne: (character: string) => string = (character) => character,
): string {
  let result = '';
  for (const character of text) {
    const next = escapeOne(character);
    if (result.length + next.length >= limit) return `${result}…`;
    result += next;
  }
  return result;
}

// A backslash before any punctuation keeps it literal, which also defuses mentions, links and timestamps.
const discordText = (character: string): string =>
  /[\\*_~`|<>[\]()#@:-]/.test(character) ? `\\${character}` : character;

/** Cut so that the whole stays under Discord's 6,000 characters. */
const discord = ({ title, description, fields, url }: Message) => ({
  allowed_mentions: { parse: [] },
  embeds: [
    {
      title: shorten(title, 256, discordText),
      description: shorten(description, 1400, discordText),
      url,
      fields: fields.map(([name, value]) => ({ name, value: shorten(value, 1024, discordText), inline: true })),
    },
  ],
});

const slackText = (character: string): string => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? character;
const plain = (text: string, limit: number) => ({
  type: 'plain_text',
  text: shorten(text, limit, slackText),
  emoji: false,
});

const slack = ({ title, description, fields, url }: Message) => ({
  text: shorten(`${title}: ${description}`, 3000, slackText),
  mrkdwn: false,
  blocks: [
    { type: 'header', text: plain(title, 150) },
    {
      type: 'section',
      text: plain(description, 3000),
      ...(fields.length > 0 && { fields: fields.map(([name, value]) => plain(`${name}: ${value}`, 2000)) }),
    },
    { type: 'actions', elements: [{ type: 'button', text: plain(button, 75), url }] },
  ],
});

// Teams reads Markdown in a TextBlock and in a FactSet, but not in a TextRun.
const run = (text: string, style = {}) => ({ type: 'TextRun', text: shorten(text, 1000), ...style });
const line = (...inlines: object[]) => ({ type: 'RichTextBlock', inlines });
const bold = { weight: 'Bolder' };

const teams = ({ title, description, fields, url }: Message) => ({
  type: 'message',
  attachments: [
    {
      contentType: 'application/vnd.microsoft.card.adaptive',
      content: {
        type: 'AdaptiveCard',
        version: '1.4',
        body: [
          line(run(title, { ...bold, size: 'Medium' })),
          line(run(description)),
          ...fields.map(([name, value]) => line(run(`${name}: `, bold), run(value))),
        ],
        actions: [{ type: 'Action.OpenUrl', title: button, url }],
      },
    },
  ],
});

export const chatBody = (type: ChatType, message: Message): string =>
  JSON.stringify({ discord, slack, teams }[type](message));
