import type { ToolCall } from '../api/bindings';
import { isObject } from '../forms/schema';
import { count, valueText } from '../shared/format';
import {
  BookOpen,
  Calculator,
  Clock,
  CloudSun,
  Code,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FileX,
  FolderOpen,
  Globe,
  LibraryBig,
  MapPin,
  Plug,
  Radio,
  Search,
  Workflow,
  Wrench,
  type Icon,
} from '../shared/icons';

const BUILT_IN_ICONS = new Map<string, Icon>([
  ['calculator', Calculator],
  ['current_time', Clock],
  ['append_to_file', FilePen],
  ['create_file', FilePlus],
  ['edit_file', FilePen],
  ['delete_file', FileX],
  ['read_file', FileText],
  ['list_files', FolderOpen],
  ['replace_in_file', FilePen],
  ['search_files', FileSearch],
  ['find_locations', MapPin],
  ['get_weather', CloudSun],
  ['web_search', Search],
  ['fetch_url', Globe],
  ['run_code', Code],
  ['create_handler', Radio],
  ['create_flow', Workflow],
  ['list_scripts', LibraryBig],
  ['get_template', BookOpen],
  ['search_tools', Search],
  ['read_more', BookOpen],
]);

/** For the tools whose names speak to the model. */
const PLAIN_TITLES = new Map([
  ['list_scripts', 'Look in the Library'],
  ['get_template', 'Read a template'],
  ['search_tools', 'Look for a tool'],
  ['read_more', 'Read more of a long result'],
]);

const CODE_TOOLS = ['run_code', 'create_tool', 'create_handler'];

type Call = Pick<ToolCall, 'name' | 'server' | 'arguments'>;

/** Arguments that say what a call is about, the most telling first. */
const SUBJECT_NAMES = ['filename', 'query', 'city', 'expression', 'url', 'path'];

export function toolIcon(tool: { name: string; server: string | null }): Icon {
  return tool.server === null ? (BUILT_IN_ICONS.get(tool.name) ?? Wrench) : Plug;
}

export function callTitle({ name, server, title }: Pick<ToolCall, 'name' | 'server' | 'title'>): string {
  return (server === null ? PLAIN_TITLES.get(name) : undefined) ?? title;
}

/** The JavaScript that a call asks to run or to keep, and its other arguments. */
export function codeOf({ name, server, arguments: args }: Call): { code: string; rest: object } | undefined {
  if (server !== null || !CODE_TOOLS.includes(name) || !isObject(args)) return undefined;
  const { code, ...rest } = args;
  return typeof code === 'string' ? { code, rest } : undefined;
}

/** What follows the title on a call's line. */
export function lineSubject(call: Call): string {
  const { name, server, arguments: args } = call;
  if (server === null && name === 'read_more') return '';
  const kept = server === null && name.startsWith('create_') && isObject(args) ? args.name : undefined;
  const code = codeOf(call)?.code.trim();
  const facts = [typeof kept === 'string' && kept, code && count(code.split('\n').length, 'line')];
  return facts.filter(Boolean).join(' · ') || callSubject(args);
}

/** Each argument with its value as text. Arguments that are not an object come as one nameless entry. */
export function argumentEntries(args: unknown): [name: string, value: string][] {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) return [['', valueText(args)]];
  return Object.entries(args).map(([name, value]) => [name, valueText(value)]);
}

/** A few words that tell one call of a tool from another. */
export function callSubject(args: unknown): string {
  const values = new Map(argumentEntries(args));
  const telling = SUBJECT_NAMES.map((name) => values.get(name)).find(Boolean);
  const subject = telling ?? (values.size === 1 ? [...values.values()].join() : '');
  return subject.slice(0, 200).replace(/\s+/g, ' ');
}
