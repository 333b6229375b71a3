import {
  Calculator,
  Clock,
  CloudSun,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FileX,
  FolderOpen,
  Globe,
  MapPin,
  Plug,
  Search,
  Wrench,
  type Icon,
} from '../shared/icons';

const BUILT_IN_ICONS = new Map<string, Icon>([
  ['calculator', Calculator],
  ['current_time', Clock],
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
]);

/** Arguments that say what a call is about, the most telling first. */
const SUBJECT_NAMES = ['filename', 'query', 'city', 'expression', 'url', 'path'];

export function toolIcon(tool: { name: string; server: string | null }): Icon {
  return tool.server === null ? (BUILT_IN_ICONS.get(tool.name) ?? Wrench) : Plug;
}

/** Each argument with its value as text. Arguments that are not an object come as one nameless entry. */
export function argumentEntries(args: unknown): [name: string, value: string][] {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) return [['', asText(args)]];
  return Object.entries(args).map(([name, value]) => [name, asText(value)]);
}

/** A few words that tell one call of a tool from another. */
export function callSubject(args: unknown): string {
  const values = new Map(argumentEntries(args));
  const telling = SUBJECT_NAMES.map((name) => values.get(name)).find(Boolean);
  const subject = telling ?? (values.size === 1 ? [...values.values()].join() : '');
  return subject.slice(0, 200).replace(/\s+/g, ' ');
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
