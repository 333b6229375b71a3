/** Asks for a prompt's arguments, or for the parts of a resource's address. */
export interface ValuesQuestion {
  title: string;
  description: string;
  action: string;
  fields: { name: string; required: boolean; description?: string }[];
  /** Gets the values that are not empty. */
  submit: (values: Record<string, string>) => Promise<void>;
}
