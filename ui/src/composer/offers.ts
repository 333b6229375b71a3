import type { ServerPrompt, ServerResource, SlashCommand } from '../api/bindings';

/** A line in a list of commands or resources. */
export interface Offer {
  label: string;
  note: string;
  description: string;
  /** The heading that it stands under. */
  group?: string;
  /** It is typed out already, so Enter sends it. */
  isWhole?: boolean;
  choose: () => void;
}

/** A server may have thousands of resources, and typing finds the rest. */
export const MOST_OFFERS = 100;

function words(text: string): string {
  return ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')}`;
}

/** By the starts of words, so that a person's `@name` seldom matches by chance. */
export function resourceOffers(
  resources: ServerResource[],
  search: string,
  choose: (resource: ServerResource) => void,
): Offer[] {
  const wanted = search.split(/\s+/).filter(Boolean).map(words);
  if (wanted.length > 0 && wanted.every((word) => word.trim() === '')) return [];
  return resources
    .filter(({ server, title, uri }) => wanted.every((word) => words(`${server} ${title} ${uri} `).includes(word)))
    .slice(0, MOST_OFFERS)
    .map((resource) => ({
      label: resource.title,
      note: resource.uri,
      description: resource.description,
      group: resource.server,
      choose: () => choose(resource),
    }));
}

export function promptCommand({ server, name }: ServerPrompt): string {
  return `/${server}:${name}`;
}

function promptUsage(prompt: ServerPrompt): string {
  return prompt.arguments.map(({ name, required }) => (required ? `${name}=…` : `[${name}=…]`)).join(' ');
}

/** `typed` has its slash. A prompt is also found by its own name, without its server's. */
export function promptOffers(prompts: ServerPrompt[], typed: string, choose: (prompt: ServerPrompt) => void): Offer[] {
  const fits = (command: string) => command.toLowerCase().startsWith(typed.toLowerCase());
  return prompts
    .filter((prompt) => fits(promptCommand(prompt)) || fits(`/${prompt.name}`))
    .slice(0, MOST_OFFERS)
    .map((prompt) => ({
      label: promptCommand(prompt),
      note: promptUsage(prompt),
      description: prompt.description || prompt.title,
      group: prompt.server,
      choose: () => choose(prompt),
    }));
}

export function commandOffers(
  commands: SlashCommand[],
  typed: string,
  choose: (command: SlashCommand) => void,
): Offer[] {
  return commands
    .filter(({ name }) => `/${name}`.toLowerCase().startsWith(typed.toLowerCase()))
    .map((command) => ({
      label: `/${command.name}`,
      note: command.usage,
      description: command.description,
      isWhole: typed.length === command.name.length + 1,
      choose: () => choose(command),
    }));
}

/** What should follow a command that has just been completed. */
export function usageAfter(draft: string, commands: SlashCommand[], prompts: ServerPrompt[]): string | undefined {
  const prompt = prompts.find((prompt) => draft === `${promptCommand(prompt)} `);
  return prompt ? promptUsage(prompt) : commands.find(({ name }) => draft === `/${name} `)?.usage;
}
